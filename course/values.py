"""Numbers out of whatever container a function returned, and their units."""

import sys
from typing import Any

import numpy as np


def as_numbers(value: Any) -> np.ndarray | None:
    """Real numbers in any container as a float array; None for anything else."""
    try:
        if hasattr(value, "filled") and np.ma.is_masked(value):
            return value.astype(float).filled(np.nan)
        array = np.asarray(value)
        if array.dtype.kind == "O" and not any(isinstance(x, str | None) for x in array.flat):
            return array.astype(float)  # Fractions, decimals, integers past 64 bits
    except (TypeError, ValueError, OverflowError):
        return None
    return array.astype(float) if array.dtype.kind in "biuf" else None


def unit_of(value: Any) -> Any:
    """The astropy unit of a quantity or a column, or of the first in a list; else None."""
    if "astropy.units" not in sys.modules:
        return None
    if isinstance(value, list | tuple):
        return next((unit for unit in map(unit_of, value) if unit is not None), None)
    unit = getattr(value, "unit", None)
    units = sys.modules["astropy.units"]
    return unit if isinstance(unit, units.UnitBase | units.FunctionUnitBase) else None


def in_unit(value: Any, unit: str) -> np.ndarray | None:
    """`value` as a number of `unit`; None if it has no unit, or one of another kind.

    Where no unit is asked for, a ratio such as kpc / pc is worked out and any other unit dropped.
    """
    own = unit_of(value)
    if own is None:
        return None if unit else as_numbers(value)
    if isinstance(value, list | tuple):
        parts = [in_unit(part, unit) for part in value]
        return None if any(part is None for part in parts) else as_numbers(parts)
    numbers = as_numbers(value)
    if numbers is not None and own.is_equivalent(unit):
        return np.asarray(own.to(unit, numbers))
    return None if unit else numbers
