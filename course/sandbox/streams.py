"""A socket as two files."""

import socket
from typing import IO


def streams_of(connection: socket.socket) -> tuple[IO[bytes], IO[bytes]]:
    """To read and to write. Those from `makefile` go through Python code on every call."""
    fd = connection.fileno()
    return open(fd, "rb", 1 << 16, closefd=False), open(fd, "wb", 1 << 16, closefd=False)
