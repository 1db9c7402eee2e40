"""Make SciPy's densities and probabilities quick for one number at a time, as inside `quad`.

Nine tenths of such a call goes on preparing for arrays. This skips that and calls the same formula,
so the value is the same to the last bit. Anything out of the ordinary takes SciPy's own way.
"""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np

_NUMBERS = {float, int, np.float64}
_COUNTS = {*_NUMBERS, np.int64}


def install() -> None:
    from scipy import stats

    stats.rv_continuous.pdf = quick_pdf(stats.rv_continuous.pdf)
    stats.rv_discrete.pmf = quick_pmf(stats.rv_discrete.pmf)


def quick_pdf(usual: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(usual)
    def pdf(self: Any, x: Any, *args: Any, **kwds: Any) -> Any:
        # Only SciPy's own that have no shape parameter, such as norm, expon and cauchy
        is_simple = not self.numargs and type(self).__module__ == "scipy.stats._continuous_distns"
        if is_simple and _NUMBERS.issuperset(map(type, (x, *args, *kwds.values()))):
            _, loc, scale = self._parse_args(*args, **kwds)
            if 0 < scale < 1e15 and abs(x) < 1e15 and abs(loc) < 1e15:
                z = (x - loc) / scale
                if self.a < z < self.b:
                    return np.ravel(self._pdf(np.array([z])))[0] / scale
        return usual(self, x, *args, **kwds)

    return pdf


def quick_pmf(usual: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(usual)
    def pmf(self: Any, k: Any, *args: Any, **kwds: Any) -> Any:
        is_simple = type(self).__module__ == "scipy.stats._discrete_distns" and not kwds
        if is_simple and self.name == "poisson" and len(args) == 1:
            (mean,) = args
            are_numbers = type(k) in _COUNTS and type(mean) in _NUMBERS
            if are_numbers and self.a <= k <= min(self.b, 1e15) and k % 1 == 0 and 0 < mean < 1e15:
                return min(self._pmf(np.array([k]), np.array([mean]))[0], np.float64(1))
        return usual(self, k, *args, **kwds)

    return pmf
