"""Which libraries to import once for the whole class, before any student's process is forked."""

import re
from collections.abc import Iterable

from course.assignments import code

# Importing these starts no thread and changes nothing that a notebook could notice.
_SAFE = """astropy corner course decimal doctest emcee fractions h5py ipywidgets matplotlib networkx
    numpy pandas PIL pytest scipy seaborn sklearn sqlite3 statistics statsmodels sympy unittest
    xarray""".split()  # noqa: SIM905
# This import is unconfined, so a student may name only these.
_SAFE_FOR_STUDENTS = re.compile(
    r"pandas|sympy|astropy(\.(units|constants|table))?"
    r"|scipy\.(stats|special|integrate|optimize|interpolate|signal|linalg|ndimage|fft)"
)
_DRAWS = re.compile(r"matplotlib|seaborn|corner|\bplt\b|\.(plot|hist)\b|pylab")
# Fitting the picture round a figure draws it twice, which one that lays itself out does not need.
_INLINE = """
import matplotlib.pyplot
get_ipython().enable_matplotlib("inline")
def draw(figure):
    from IPython.core.pylabtools import print_figure
    box = None if figure.get_constrained_layout() else "tight"
    return print_figure(figure, bbox_inches=box, pil_kwargs={"compress_level": 3})
get_ipython().display_formatter.formatters["image/png"].for_type(matplotlib.figure.Figure, draw)
"""
# The first figure and the first formula in a process cost several times as much as later ones.
_FIRST_FIGURE = r"""
import matplotlib.pyplot as plt
plt.figure(layout="constrained"); plt.plot([0, 1], label=r"$\mu = 1$"); plt.legend(); plt.show()
"""


def to_preload(
    lessons: Iterable[str], students: Iterable[str] = (), draws: bool = True
) -> list[str]:
    """Code that imports what the lesson's and the student's cells will."""
    lessons, students = list(lessons), list(students)
    modules = {m for source in lessons for m in code.imported_modules(source) if _is_safe(m)}
    own = (module for source in students for module in code.imported_modules(source))
    modules.update(filter(_SAFE_FOR_STUDENTS.fullmatch, own))
    text = "\n".join(lessons + students)
    inline = [_INLINE] if draws and _DRAWS.search(text) else []
    figure = [_FIRST_FIGURE] if inline and re.search(r"\bplt\.\w+\(", text) else []
    # For `from a import b`, b may be no module. The error costs nothing.
    return [*inline, *(f"import {module}" for module in sorted(modules)), *figure]


def _is_safe(module: str) -> bool:
    return module.partition(".")[0] in _SAFE and "._" not in module
