"""What is stored: the results of a run, and their history."""
