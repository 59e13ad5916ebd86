"""A matrix for a user's own noxfile."""

import sys


def add_nox_session(*arguments: str, name: str = "matrix") -> None:
    """Add a nox session that is `torchmatrix run ARGUMENTS`, with whatever follows `nox -s NAME --` on top."""
    import nox

    def matrix(session: nox.Session) -> None:
        """Run code on many torch releases."""
        (options, theirs), (more_options, more) = _split(list(arguments)), _split(session.posargs)
        words = [*options, *more_options, *(["--", *theirs, *more] if theirs or more else [])]
        session.run(sys.executable, "-P", "-m", "torchmatrix", "run", *words, external=True, stderr=None)

    nox.session(name=name, python=False)(matrix)


def _split(words: list[str]) -> tuple[list[str], list[str]]:
    """Those for torchmatrix, and those after `--`, for the scripts."""
    end = words.index("--") if "--" in words else len(words)
    return words[:end], words[end + 1 :]
