"""Find out on which torch releases your code works, and where its behaviour changed.

The command line and the files that it writes are the interface. Whatever is not in `__all__` is private.
"""

from torchmatrix.nox_session import add_nox_session

__all__ = ["__version__", "add_nox_session"]
__version__ = "0.1.0"
