"""The socket between the supervisor and a launcher: JSON lines, some with file descriptors attached."""

from __future__ import annotations

import array
import json
import socket
from typing import Any, Sequence


class Link:
    def __init__(self, end: socket.socket) -> None:
        self.socket = end
        self._received = b""

    @property
    def has_message(self) -> bool:
        return b"\n" in self._received

    def send(self, descriptors: Sequence[int] = (), **message: Any) -> None:
        rights = [(socket.SOL_SOCKET, socket.SCM_RIGHTS, array.array("i", descriptors))] if descriptors else []
        self.socket.sendmsg([json.dumps(message).encode() + b"\n"], rights)

    def receive(self, timeout: float | None = None) -> dict[str, Any]:
        """The next message, with its `descriptors`. Raises OSError if the other end has gone, or is silent too long."""
        descriptors = array.array("i")
        self.socket.settimeout(timeout)
        while not self.has_message:
            data, rights, _, _ = self.socket.recvmsg(4096, socket.CMSG_SPACE(4 * descriptors.itemsize))
            if not data:
                raise ConnectionError("the other end has gone")
            self._received += data
            for _, _, numbers in rights:
                descriptors.frombytes(numbers)
        line, _, self._received = self._received.partition(b"\n")
        return dict(json.loads(line), descriptors=list(descriptors))
