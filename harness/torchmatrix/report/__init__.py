"""Showing results: in the terminal, as a page, and for CI."""
