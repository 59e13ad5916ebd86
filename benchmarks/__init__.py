"""`nox -s bench`: torchmatrix beside what a user would do instead. docs/performance.md has the method."""
