"""Pointing from a failure of the user's own code to the catalogue's case."""

from torchmatrix.results.model import Results


def annotate(results: Results) -> Results:
    return results
