"""The grader's handle on a student's process. Nothing that comes from there is trusted."""

import builtins
import contextlib
import functools
import re
import sys
import tempfile
from collections.abc import Callable, Iterator, Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from course.assignments.cells import as_text
from course.checks.calls import LimitPassed, StudentError
from course.errors import SandboxError
from course.sandbox import launch, scratch
from course.sandbox.limits import Policy
from course.sandbox.watchdog import Watchdog, memory_problem
from course.sandbox.wire import Disconnected, Peer, builtin_exception


@dataclass
class CellRun:
    outputs: list[tuple[str, str]] = field(default_factory=list)
    """Pairs of "stdout", "stderr" or "png", and the text or the image in base 64."""
    cut: bool = False
    error: StudentError | None = None
    line: int = 0
    """Where in the cell the error came."""


class Student:
    """A student's namespace. If their process is stopped, the next use starts another and runs the
    cells so far again, so that a runaway exercise does not cost the rest."""

    def __init__(self, policy: Policy, files: Mapping[str, Path]):
        self.policy = policy
        self.files = files
        self.stops: list[str] = []
        self.spent = 0.0
        self._history: list[str] = []
        self._functions: set[str] = set()
        self._written = ""
        self._seconds = policy.limits.seconds
        self._cleanup = contextlib.ExitStack()
        self._peer: Peer | None = None
        self._depth = 0

    def close(self) -> None:
        self._peer = None
        self._cleanup.close()

    def allow(self, seconds: float) -> None:
        """Start the clock for a new cell, and withdraw the functions that the last one shared."""
        self._seconds = seconds
        if self._peer:
            self._peer.shared.clear()  # Or a lent answer could be kept for its own later test.
            self._watchdog.allow(seconds)

    def run(self, source: str) -> CellRun:
        self._written += f"{source}\n"
        self._functions.clear()
        reply = self._request("run", source)
        try:
            outputs = [(str(kind), as_text(text)) for kind, text in reply["outputs"]]
            fields = {key: as_text(text)[:1000] for key, text in (reply["error"] or {}).items()}
            error = self._vetted(StudentError(**fields)) if fields else None
            run = CellRun(outputs, bool(reply["cut"]), error, int(reply["line"]))
        except (TypeError, ValueError, LookupError, AttributeError, OverflowError):
            raise self._stop("it interfered with the grader") from None
        self._enforce(run.error)
        self._history.append(source)
        if any(kind == "png" for kind, _ in outputs):
            launch.launcher().figures_likely = True
        return run

    def fetch(self, name: str) -> Any:
        """The value of one of the student's names. A function comes as a stand-in."""
        if name not in self._functions:
            found = self._request("fetch", name)
            if not isinstance(found, list) or not found:
                raise KeyError(name)
            if not callable(found[0]):
                return found[0]
            self._functions.add(name)
        return functools.partial(self._call, name)

    @contextlib.contextmanager
    def lending(self, functions: Mapping[str, Callable[..., Any]]) -> Iterator[None]:
        if functions:
            self._request("lend", dict(functions))
        try:
            yield
        finally:
            if functions and self._peer:
                with contextlib.suppress(LimitPassed):
                    self._request("lend", {})

    def _call(self, name: str, *args: Any, **kwargs: Any) -> Any:
        value = self._request("call_by_name", name, args, kwargs)
        if not self._depth:
            self._enforce(None)
        return value

    def _request(self, operation: str, *args: Any) -> Any:
        peer = self._peer or self._start()
        watchdog, charged = self._watchdog, self._watchdog.charged
        self._depth += 1
        try:
            with _memory_cap(self.policy.limits.memory_mb):
                return peer.request(operation, *args)
        except (Disconnected, RecursionError):
            if self._depth > 1:
                raise Disconnected from None
            raise self._stop(watchdog.reason or "it crashed or ended its own process") from None
        except StudentError as error:
            self._enforce(error)
            raise
        finally:
            self._depth -= 1
            self.spent += watchdog.charged - charged

    def _enforce(self, error: StudentError | None) -> None:
        """Start afresh after a limit: what filled the memory or the disk may still be there."""
        if error and error.kind == "MemoryError":
            raise self._stop(memory_problem(self.policy.limits))
        if error and error.kind == "SystemExit":
            raise self._stop("it called exit()")
        if problem := self._watchdog.disk_problem():
            raise self._stop(problem)

    def _stop(self, reason: str) -> LimitPassed:
        self.close()
        self.stops.append(reason)
        return LimitPassed(reason)

    def _start(self) -> Peer:
        while True:
            peer = self._begin()
            for position, source in enumerate(self._history):
                self._watchdog.allow(self.policy.limits.seconds)
                try:
                    peer.request("run", source)
                except (Disconnected, StudentError):
                    del self._history[position]
                    self.close()
                    break
            else:
                self._watchdog.allow(self._seconds)
                self._peer = peer
                return peer

    def _begin(self) -> Peer:
        launcher, limits = launch.launcher(), self.policy.limits
        folder = Path(tempfile.mkdtemp(dir=launcher.home))
        self._cleanup.callback(scratch.remove_tree, folder)
        scratch.fill(folder, self.files)
        guest = launcher.start()
        for action in (guest.reader.close, lambda: _close_quietly(guest.writer), guest.end):
            self._cleanup.callback(action)
        peer = Peer(guest.reader, guest.writer, {}, _describe_callback_error, self._vetted)
        readable = launch.readable_paths() if self.policy.isolate else None
        private = [*self.policy.private, *launch.private_paths()]
        try:
            peer.request("begin", str(folder), asdict(limits), readable, private)
        except (Disconnected, StudentError) as error:
            raise SandboxError(f"Could not set up a process for the notebook. {error}") from error
        self._watchdog = Watchdog(guest.pid, folder, limits, lambda: peer.waiting)
        self._cleanup.callback(self._watchdog.close)
        return peer

    def _vetted(self, error: StudentError) -> StudentError:
        """Keep only what the student wrote beforehand, so that it cannot carry a hidden input."""
        line, function = (
            text if text in self._written else "" for text in (error.line, error.function)
        )
        known = hasattr(builtins, error.kind) or error.kind in re.findall(r"\w+", self._written)
        kind = error.kind if known else "an error"
        # Of the same built-in class too, for tests that expect an exception.
        return _student_error(kind)(kind, as_text(error.message), function, line)


def _memory_cap(memory_mb: int) -> contextlib.AbstractContextManager[None]:
    if sys.platform != "linux":
        return contextlib.nullcontext()
    from course.sandbox import confine

    return confine.memory_cap(max(memory_mb, 1000))


@functools.cache
def _student_error(kind: str) -> type[StudentError]:
    base = builtin_exception(kind)
    if base is None or base in (Exception, RecursionError, MemoryError):
        return StudentError
    return type(kind, (StudentError, base), {})


def _describe_callback_error(error: BaseException) -> StudentError:
    if isinstance(error, KeyboardInterrupt):
        raise error
    return StudentError.of(error, {})


def _close_quietly(stream: Any) -> None:
    with contextlib.suppress(OSError):
        stream.close()
