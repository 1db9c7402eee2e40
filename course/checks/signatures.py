"""Tell one input from another, on any machine, without holding the input itself."""

import datetime
import dis
import hashlib
import re
import types
from numbers import Real
from pathlib import PurePath
from typing import Any

import numpy as np

from course.checks.judges import Args
from course.values import as_numbers, unit_of


def signature(args: Args) -> list[Any]:
    """A few numbers for each argument that tell one input from another."""
    summary: list[Any] = []
    for arg in args:
        numbers = as_numbers(arg)
        if numbers is None:
            summary.append(getattr(arg, "__name__", type(arg).__name__))
        else:
            squashed = np.arcsinh(np.nan_to_num(numbers.ravel()))
            weighted = np.abs(squashed) @ np.arange(1, numbers.size + 1)
            summary += [numbers.size, float(f"{weighted:.8g}"), int(np.sum(squashed < -1e-9))]
    return summary


def particulars(value: Any, depth: int = 6) -> list[Any]:
    """What `signature` misses: text, units, signs in order, and what other objects hold."""
    if not depth:
        return []
    if isinstance(value, str | bytes | complex | None):
        return [hashlib.sha256(repr(value).encode()).hexdigest()[:12]]
    if not isinstance(value, list | tuple):
        numbers = as_numbers(value)
        if numbers is not None:
            squashed = np.arcsinh(np.nan_to_num(numbers.ravel()))
            weights = np.sqrt(np.arange(2, numbers.size + 2))
            weighted = (squashed + np.abs(squashed).max(initial=0) * 2) @ weights
            return [f"{numbers.shape}{unit_of(value) or ''}", float(f"{weighted:.8g}")]
    return [item for part in _parts(value) for item in particulars(part, depth - 1)]


def _parts(value: Any) -> list[Any]:
    if isinstance(value, dict):
        return sorted(value.items(), key=repr)
    if isinstance(value, set | frozenset):
        return sorted(value, key=repr)
    if isinstance(value, list | tuple | np.ndarray):
        return list(value.tolist() if isinstance(value, np.ndarray) else value)
    if isinstance(value, np.random.Generator):
        return [repr(value.bit_generator.state)]
    if isinstance(value, types.FunctionType):
        held = [cell.cell_contents for cell in value.__closure__ or ()] + [value.__defaults__]
        return [*held, *(_formula(value) if value.__name__ == "<lambda>" else ())]
    if hasattr(value, "columns"):  # A data frame or a table
        return [
            (str(name), unit_of(value[name]), np.asarray(value[name])) for name in value.columns
        ]
    if hasattr(value, "dist") and hasattr(value, "kwds"):  # One of SciPy's frozen distributions
        return [value.dist.name, value.args, value.kwds]
    if type(value).__module__ == "__main__":
        return [getattr(value, "__dict__", None)]
    is_text = isinstance(value, datetime.date | PurePath) or type(value).__name__.endswith("Unit")
    return [str(value)] if is_text else []


def last_resort(args: Args) -> list[str]:
    """For inputs that are otherwise alike: the numbers that they print, or that a function reads.
    These can differ between versions of a library, so they only choose among several."""
    texts = []
    for arg in args:
        if isinstance(arg, types.FunctionType):
            read = (arg.__globals__.get(name) for name in arg.__code__.co_names)
            texts += [str(value) for value in read if isinstance(value, Real)]
        elif as_numbers(arg) is None:
            texts.append(re.sub("0x[0-9a-fA-F]+", "", repr(arg)))
    return [f"{float(n):.5g}" for n in re.findall(r"-?\d+\.?\d*", " ".join(texts))[:50]]


def _formula(function: types.FunctionType) -> list[str]:
    """A lambda's numbers, operators and names. The rest of its byte code varies between Pythons."""
    kinds = ("LOAD_CONST", "LOAD_SMALL_INT", "LOAD_GLOBAL", "BINARY_OP")
    steps = (step for step in dis.get_instructions(function) if step.opname in kinds)
    words = (step.argrepr if step.opname == "BINARY_OP" else step.argval for step in steps)
    return [str(word) for word in words if isinstance(word, int | float | str) and word != "[]"]


def alike(stored: Any, wanted: Any) -> bool:
    """Equal, but for another machine's rounding."""
    if isinstance(stored, list):
        return len(stored) == len(wanted) and all(map(alike, stored, wanted))
    if isinstance(stored, str) or isinstance(wanted, str):
        return stored == wanted
    return abs(stored - wanted) <= 1e-6 * abs(stored)
