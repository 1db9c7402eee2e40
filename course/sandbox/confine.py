"""Confine the calling process on Linux, with no need for root or user namespaces."""

import contextlib
import ctypes
import os
import resource
import signal
from collections.abc import Iterator

from course.sandbox import landlock, seccomp

_PR_SET_PDEATHSIG, _PR_SET_CHILD_SUBREAPER, _PR_SET_NO_NEW_PRIVS = 1, 36, 38
_SET_MODE_FILTER, _NEW_LISTENER = 1, 8
_CAPABILITY_VERSION_3 = 0x20080522


class _Filter(ctypes.Structure):
    _fields_ = (("instructions", ctypes.c_ushort), ("program", ctypes.c_char_p))


def problem() -> str | None:
    """Why this system cannot isolate a process, if it cannot."""
    return landlock.problem() or seccomp.problem()


def prepare() -> None:
    """Do once, before forking, what every guest would otherwise do."""
    hard = resource.getrlimit(resource.RLIMIT_AS)[1]
    resource.setrlimit(resource.RLIMIT_AS, (hard, hard))  # It may have inherited `memory_cap`.
    if problem() is None:
        seccomp.program()
        seccomp.number("seccomp")


def adopt_orphans() -> None:
    """Keep every descendant in this process's tree, where it can be counted and waited for."""
    _prctl(_PR_SET_CHILD_SUBREAPER, 1)


def die_with_parent() -> None:
    _prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)


def _address_space(extra_mb: int) -> int:
    with open("/proc/self/statm") as statm:
        return int(statm.read().split()[0]) * resource.getpagesize() + int(extra_mb * 1e6)


@contextlib.contextmanager
def memory_cap(memory_mb: int) -> Iterator[None]:
    """For the grader, whose functions a student can call back with huge arguments."""
    soft, hard = resource.getrlimit(resource.RLIMIT_AS)
    if soft == resource.RLIM_INFINITY:
        resource.setrlimit(resource.RLIMIT_AS, (_address_space(memory_mb), hard))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_AS, (soft, hard))


def set_limits(memory_mb: int, disk_mb: int) -> None:
    for kind, most in [
        (resource.RLIMIT_AS, _address_space(memory_mb)),
        (resource.RLIMIT_FSIZE, int(disk_mb * 1e6) + 1),
        (resource.RLIMIT_NOFILE, 128),
        (resource.RLIMIT_CORE, 0),
    ]:
        hard = resource.getrlimit(kind)[1]
        allowed = most if hard == resource.RLIM_INFINITY else min(most, hard)
        resource.setrlimit(kind, (allowed, allowed))


def isolate(scratch: str, readable: list[str], private: list[str]) -> int | None:
    """There is no way back from this, for this process or anything that it starts.

    Returns the descriptor on which its requests to start or signal a process arrive. Where a
    container has taken the only one, as WSL may, there is none and they all fail.
    """
    if len(os.listdir("/proc/self/task")) != 1:
        raise RuntimeError("a thread is already running, and would not be confined")
    _prctl(_PR_SET_NO_NEW_PRIVS, 1)
    landlock.restrict(scratch, readable, private)
    # Root keeps its user id but none of its powers.
    header, nothing = (ctypes.c_uint32 * 2)(_CAPABILITY_VERSION_3, 0), (ctypes.c_uint32 * 6)()
    landlock.checked(landlock.libc.capset(header, nothing))
    program = seccomp.program()
    description = bytes(_Filter(len(program) // 8, program))
    call = seccomp.number("seccomp")
    if (listener := landlock.syscall(call, _SET_MODE_FILTER, _NEW_LISTENER, description)) >= 0:
        return listener
    landlock.checked(landlock.syscall(call, _SET_MODE_FILTER, 0, description))
    return None


def _prctl(option: int, value: int) -> None:
    landlock.checked(landlock.libc.prctl(option, *map(ctypes.c_ulong, (value, 0, 0, 0))))
