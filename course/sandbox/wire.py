"""Calls between the grader and the student's process. Only plain data reaches the grader."""

import builtins
import contextlib
import io
import json
import math
import pickle
import struct
import threading
from collections.abc import Callable
from dataclasses import asdict, dataclass
from typing import IO, Any

import cloudpickle
import numpy as np

from course.errors import StudentError
from course.values import as_numbers, unit_of

_MAX_TEXT, _MAX_ARRAYS = 32_000_000, 128_000_000
_LENGTHS = struct.Struct("!II")  # Of the JSON, and of the arrays' bytes that follow it
_NATIVE = {type(None), bool, int, float, str}
_FLOAT, _DOUBLE = np.dtype(float), struct.Struct("d")
_SHORT = ("call", "return")
_SHORT_KINDS: dict[int, Any] = dict(zip(b"fina", (float, int, np.float64, np.asarray), strict=True))
_COLLECTIONS = {"tuple": tuple, "set": set, "dict": dict}
_GENERATORS = {kind: getattr(np.random, kind) for kind in ("PCG64", "MT19937", "Philox", "SFC64")}


class Disconnected(BaseException):
    """The other side is gone or sent nonsense. No `except Exception` in between may hide that."""


@dataclass(frozen=True, eq=False)
class Opaque:
    """Stands for an object that is not plain data. It equals nothing."""

    kind: str


@dataclass(frozen=True)
class Copied:
    """A function of the grader's that crosses as a copy of itself, and of all that it uses."""

    function: Callable[..., Any]

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self.function(*args, **kwargs)


class Peer:
    """One end of a connection. A function crosses it as a stand-in that calls back. The grader's
    end pickles what is not plain data, and never unpickles."""

    def __init__(
        self,
        reader: IO[bytes],
        writer: IO[bytes],
        operations: dict[str, Callable[..., Any]],
        describe: Callable[[BaseException], StudentError],
        raised: Callable[[StudentError], BaseException],
        is_grader: bool = True,
    ):
        self.is_grader = is_grader
        self.reader = reader
        self.writer = writer
        self.operations: dict[str, Callable[..., Any]] = {
            "call": self._call,
            "call with names": self._call_with_names,
            **operations,
        }
        self.describe = describe
        self.raised = raised
        self.shared: dict[int, Callable[..., Any]] = {}
        self.waiting = False
        self._turn = threading.RLock()
        self._last_shared = 0
        self._decoder = json.JSONDecoder(object_hook=self._decode)
        self._arrays = io.BytesIO()

    def request(self, operation: str, *args: Any) -> Any:
        with self._turn:  # A student's threads may call back at once.
            self.send(operation, list(args))
            return self.serve()

    def serve(self) -> Any:
        """Answer the other side's requests until it sends a reply."""
        while True:
            operation, body = self._receive()
            if operation == "return":
                return body
            if operation == "raise":
                raise self.raised(body)
            try:
                self.send("return", self.operations[operation](*body))
            except (Exception, SystemExit, KeyboardInterrupt) as error:
                self.send("raise", asdict(self.describe(error)))

    def send(self, operation: str, body: Any) -> None:
        arrays = bytearray()
        text = _in_short(operation, body, arrays)
        text = text or json.dumps([operation, self._encode(body, arrays)]).encode()
        if len(text) > _MAX_TEXT or len(arrays) > _MAX_ARRAYS:
            raise ValueError("the value is too large to check")
        self.waiting = True
        try:
            self.writer.write(_LENGTHS.pack(len(text), len(arrays)) + text + arrays)
            self.writer.flush()
        except OSError as error:
            raise Disconnected from error
        finally:
            self.waiting = False

    def _receive(self) -> tuple[str, Any]:
        self.waiting = True
        try:
            text_size, arrays_size = _LENGTHS.unpack(self.reader.read(_LENGTHS.size))
            if text_size > _MAX_TEXT or arrays_size > _MAX_ARRAYS:
                raise ValueError("message too long")
            text, arrays = self.reader.read(text_size), self.reader.read(arrays_size)
            if text[0] < len(_SHORT):
                return _from_short(text, arrays)
            self._arrays = io.BytesIO(arrays)
            operation, body = self._decoder.decode(text.decode())
            if operation == "raise":
                body = StudentError(**{key: str(text)[:1000] for key, text in body.items()})
            return str(operation), body
        except Exception as error:
            raise Disconnected from error
        finally:
            self.waiting = False

    def _call(self, number: int, *args: Any) -> Any:
        return self.shared[number](*args)

    def _call_with_names(self, number: int, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        return self.shared[number](*args, **kwargs)

    def _stand_in(self, number: int, name: str) -> Callable[..., Any]:
        def function(*args: Any, **kwargs: Any) -> Any:
            if kwargs:
                return self.request("call with names", number, args, kwargs)
            return self.request("call", number, *args)

        function.__name__ = function.__qualname__ = name
        return function

    def _encode(self, value: Any, arrays: bytearray) -> Any:
        kind = type(value)
        if kind in _NATIVE:
            return value
        if self.is_grader and not _is_plain(value):
            with contextlib.suppress(Exception):  # Such as a generator, which then is opaque
                content = cloudpickle.dumps(value.function if kind is Copied else value)
                arrays += content
                return {"pickle": len(content)}
        if isinstance(value, list):
            if set(map(type, value)) == {np.float64}:  # As a loop over an array makes
                return {"items": self._encode(np.array(value), arrays)}
            return [self._encode(item, arrays) for item in value]
        for name, collection in _COLLECTIONS.items():
            if isinstance(value, collection):
                items = value.items() if isinstance(value, dict) else value
                return {name: [self._encode(item, arrays) for item in items]}
        if (unit := unit_of(value)) is not None and (numbers := as_numbers(value)) is not None:
            return {"quantity": [self._encode(numbers, arrays), unit.to_string()]}
        if isinstance(value, np.ndarray | np.generic | complex):
            is_masked = hasattr(value, "filled") and np.ma.is_masked(value)
            array = np.asarray(as_numbers(value) if is_masked else value)
            if array.dtype.kind not in "biufc":
                return self._encode(array.tolist(), arrays)
            form = "array" if isinstance(value, np.ndarray) else "scalar"
            arrays += array.tobytes()
            return {form: [array.dtype.str, array.shape]}
        if isinstance(value, np.random.Generator):
            return {"generator": self._encode(value.bit_generator.state, arrays)}
        if callable(value):
            self._last_shared += 1
            self.shared[self._last_shared] = value
            return {"function": [self._last_shared, str(getattr(value, "__name__", "function"))]}
        numbers = as_numbers(value)
        return {"opaque": kind.__name__} if numbers is None else self._encode(numbers[()], arrays)

    def _decode(self, tagged: dict[str, Any]) -> Any:
        ((tag, body),) = tagged.items()
        if tag in _COLLECTIONS:
            return _COLLECTIONS[tag](body)
        if tag in ("array", "scalar"):
            dtype, shape = np.dtype(str(body[0])), [int(length) for length in body[1]]
            if dtype.kind not in "biufc":
                raise ValueError("not an array of numbers")
            content = self._arrays.read(math.prod(shape) * dtype.itemsize)
            array = np.frombuffer(content, dtype).reshape(shape).copy()
            return array if tag == "array" else array[()]
        if tag == "items":
            return list(body.ravel())
        if tag == "generator":
            bits = _GENERATORS[body["bit_generator"]](0)
            bits.state = body
            return np.random.Generator(bits)
        if tag == "quantity":
            from astropy import units

            with contextlib.suppress(ValueError):  # A unit of the student's own making
                return body[0] * units.Unit(str(body[1])[:200])
        if tag == "pickle" and not self.is_grader:
            return pickle.loads(self._arrays.read(body))
        if tag == "function":
            return self._stand_in(int(body[0]), str(body[1]))
        return Opaque(str(body))


def _in_short(operation: str, body: Any, arrays: bytearray) -> bytes:
    """A loop of callbacks passes floats and rows of floats, which need no JSON. The text is the
    operation's place in `_SHORT`, and then a letter for each value. Empty if it does not apply."""
    if operation not in _SHORT:
        return b""
    letters, parts = bytearray([_SHORT.index(operation)]), []
    for value in body if operation == "call" else [body]:
        kind = type(value)
        if kind is float or kind is np.float64 or (kind is int and abs(value) < 2**53):
            letters += b"f" if kind is float else b"i" if kind is int else b"n"
            parts.append(_DOUBLE.pack(value))
        elif kind is np.ndarray and value.dtype is _FLOAT and value.ndim == 1:
            letters += b"a"
            parts += [_DOUBLE.pack(len(value)), value.tobytes()]
        else:
            return b""
    arrays += b"".join(parts)
    return bytes(letters)


def _from_short(text: bytes, arrays: bytes) -> tuple[str, Any]:
    values, at = [], 0
    for letter in text[1:]:
        (value,), at = _DOUBLE.unpack_from(arrays, at), at + 8
        if letter == ord("a"):
            value = np.frombuffer(arrays, _FLOAT, max(int(value), 0), at).copy()
            at += value.nbytes
        values.append(_SHORT_KINDS[letter](value))
    return _SHORT[text[0]], values if _SHORT[text[0]] == "call" else values[0]


def _is_plain(value: Any) -> bool:
    """Does it cross faithfully without a pickle?"""
    if type(value) is np.ndarray:
        return value.dtype.kind in "biufc"
    if callable(value) and not isinstance(value, Copied):
        return True
    return type(value) in (list, tuple, set, dict, complex, np.random.Generator) or isinstance(
        value, np.number | np.bool_
    )


def builtin_exception(kind: str) -> type[Exception] | None:
    found = getattr(builtins, kind, None)
    usable = isinstance(found, type) and issubclass(found, Exception)
    return found if usable and not issubclass(found, UnicodeError | ExceptionGroup) else None  # type: ignore[arg-type]
