"""What code runs on: declared environments, their locks, and the store that they are built into."""
