"""The process that students' processes come from: `python -m course.sandbox.warm [FD]`.

It starts with a clean environment, imports the libraries once, and never holds a test or anyone's
work. Given a control socket, it forks a guest for each request. Without one, as on systems with no
safe fork, it becomes the guest itself and talks over standard input and output.
"""

import contextlib
import gc
import os
import selectors
import signal
import socket
import sys

gc.disable()  # Imports make no garbage, and looking for it takes a fifth of their time.

from course.sandbox import comforts  # noqa: E402
from course.sandbox.guest import serve  # noqa: E402
from course.sandbox.scratch import remove_tree  # noqa: E402
from course.sandbox.shell import Shell, make_shell  # noqa: E402
from course.sandbox.streams import streams_of  # noqa: E402

_LONGEST_SOURCE = 10_000


def main() -> None:
    reader, writer = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    with open(os.devnull, "r+b") as nowhere:
        os.dup2(nowhere.fileno(), 0)
        os.dup2(nowhere.fileno(), 1)
    shell = make_shell()
    comforts.install()
    sys.excepthook = sys.__excepthook__
    if len(sys.argv) == 1:
        os.dup2(1, 2)
        serve(shell, reader, writer)
        os._exit(0)
    reader.close()
    writer.close()
    _fork_on_request(shell, socket.socket(fileno=int(sys.argv[1])))


def _fork_on_request(shell: Shell, control: socket.socket) -> None:
    """Each guest lives until a word comes down its lifeline, or its grader dies."""
    from course.sandbox import confine

    home, waiting = os.getcwd(), selectors.PollSelector()

    def finish(*_: object) -> None:
        for key in waiting.get_map().values():
            if key.data:
                _end(key.data)
        remove_tree(home)
        os._exit(0)

    signal.signal(signal.SIGTERM, finish)
    confine.prepare()
    confine.adopt_orphans()
    waiting.register(control, selectors.EVENT_READ)
    preloaded: set[bytes] = set()
    while True:
        for key, _ in waiting.select():
            if key.data:
                _end(key.data)
                waiting.unregister(key.fd)
                os.close(key.fd)
                continue
            source, fds, _, _ = socket.recv_fds(control, _LONGEST_SOURCE, 2)
            if fds:
                connection, lifeline = fds
                pid = _fork(
                    shell, connection, [lifeline, *(k.fd for k in waiting.get_map().values())]
                )
                waiting.register(lifeline, selectors.EVENT_READ, pid)
                with contextlib.suppress(OSError):
                    os.write(lifeline, pid.to_bytes(4))
            elif not source:
                finish()
            elif source not in preloaded:
                preloaded.add(source)
                shell.preload(source.decode())


def _fork(shell: Shell, connection: int, others: list[int]) -> int:
    from course.sandbox import confine

    gc.freeze()  # Or each guest's first collection would copy every page.
    if pid := os.fork():
        with contextlib.suppress(OSError):
            os.setpgid(pid, pid)
        os.close(connection)
        return pid
    try:
        os.setpgid(0, 0)
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        for fd in others:
            os.close(fd)
        os.dup2(1, 2)
        confine.die_with_parent()
        confine.adopt_orphans()
        own = socket.socket(fileno=connection)
        serve(shell, *streams_of(own), own)
    finally:
        os._exit(0)


def _end(guest: int) -> None:
    """Kill it and all that it started, which cannot leave its group."""
    with contextlib.suppress(ProcessLookupError, ChildProcessError):
        os.killpg(guest, signal.SIGKILL)
        while True:
            os.waitpid(-guest, 0)


if __name__ == "__main__":
    main()
