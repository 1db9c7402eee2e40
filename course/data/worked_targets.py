"""The target values of a worked copy, which are in a file so that the notebook is easy to read."""

from pathlib import Path

from course.errors import CourseError


def read_targets(name: str) -> str:
    """From beside the notebook or, if that was downloaded alone, from the installed course.
    The name holds a digest, so no other version's file can be taken for it."""
    package = Path(__file__).resolve().parents[1]
    installed = (root / "solutions" for root in (package / "shipped", package.parent))
    for path in [Path(name), *(path for root in installed for path in root.glob(f"*/{name}"))]:
        if path.is_file():
            return path.read_text(encoding="ascii")
    raise CourseError(f"The checks need {name}. Copy it here from this worked copy's folder.")
