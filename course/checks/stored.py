"""The visible cases as a release stores them: target values and advice, with no code."""

import base64
import dataclasses
import json
import zlib
from typing import Any

import numpy as np

from course.checks.judges import Args, Cause, Judge
from course.checks.keys import BREAKS_DOWN, Case
from course.checks.signatures import alike, last_resort, particulars, signature

Record = dict[str, Any]


def record(case: Case, args: Args) -> Record:
    def rounded(value: np.ndarray | str) -> Any:
        if isinstance(value, str):
            return value
        digits = case.judge.stored_digits
        return np.reshape([float(f"{x:.{digits}g}") for x in value.flat], value.shape).tolist()

    return {
        "input": signature(args),
        "particulars": particulars(args),
        "last resort": last_resort(args),
        "unit": case.unit,
        "about": case.about,
        "parameters": case.parameters,
        "judge": [type(case.judge).__name__, dataclasses.asdict(case.judge)],
        "target": rounded(case.target),
        "mistakes": [[*cause, rounded(value)] for cause, value in case.mistakes()],
    }


def find(records: list[Record], args: Args) -> Case | None:
    """The stored case for these arguments, allowing for another machine's rounding."""
    wanted, finer = signature(args), particulars(args)
    # A release in format 1 has no particulars.
    found = [
        e
        for e in records
        if alike(e["input"], wanted) and alike(e.get("particulars", finer), finer)
    ]
    if len(found) > 1:
        found = [entry for entry in found if entry.get("last resort") == last_resort(args)] or found
    return _case(found[0]) if found else None


def pack(records: dict[str, list[Record]]) -> str:
    return base64.b64encode(zlib.compress(json.dumps(records).encode(), 9)).decode()


def unpack(text: str) -> dict[str, list[Record]]:
    return json.loads(zlib.decompress(base64.b64decode(text)))


def _case(entry: Record) -> Case:
    kind, fields = entry["judge"]
    mistakes = [
        (Cause(name, advice), BREAKS_DOWN if value == BREAKS_DOWN else np.array(value, dtype=float))
        for name, advice, value in entry["mistakes"]
    ]
    judge, target = Judge.kinds[kind](**fields), np.array(entry["target"], dtype=float)
    about, unit = entry["about"], entry.get("unit", "")
    return Case(about, entry["parameters"], judge, target, lambda: mistakes, unit)
