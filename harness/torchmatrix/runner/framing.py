"""Reading whole lines from a process whose output arrives in pieces of any size."""

import time

from torchmatrix.backend.protocol import Process

_KEPT = 4000


class Lines:
    def __init__(self, process: Process) -> None:
        self._process = process
        self._buffer = bytearray()
        self.stderr = b""
        """The end of what it has written there."""

    def next(self, timeout: float) -> bytes | None:
        """The next line of stdout, or None if the process ends first. Raises TimeoutError."""
        deadline = time.monotonic() + timeout
        searched = 0
        while (end := self._buffer.find(b"\n", searched)) < 0:
            searched = len(self._buffer)
            chunk = self._process.read(deadline - time.monotonic())
            if chunk is None:
                return None
            if chunk[0] == "stdout":
                self._buffer += chunk[1]
            else:
                self.stderr = (self.stderr + chunk[1])[-_KEPT:]
        line = bytes(self._buffer[:end])
        del self._buffer[: end + 1]
        return line
