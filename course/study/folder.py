"""Find the folder that `start` made, wherever the learner types a command."""

import contextlib
import os
from pathlib import Path

import platformdirs

from course.assignments.contents import CONTENTS
from course.assignments.layout import shipped
from course.files import write_whole

DEFAULT_FOLDER = Path("bayes-lessons")


def learner_folder() -> Path:
    """The one that we are in or beside, or else the last one started, or else a new one."""
    return folder_around(Path()) or folder_beside() or remembered() or DEFAULT_FOLDER


def folder_to_start(named: Path) -> Path:
    """A lesson's own folder stands for the learner's, so that no second course goes inside it."""
    around = folder_around(named)
    parts = named.resolve().relative_to(around).parts if around else ()
    return around if around and parts and parts[0] in shipped().assignments() else named


def folder_around(path: Path) -> Path | None:
    """The learner's folder that `path` is, or is in."""
    path, last = path.resolve(), remembered()
    return next((p for p in (path, *path.parents) if p == last or _was_started(p)), None)


def folder_beside() -> Path | None:
    last = remembered()
    if last and last.parent == Path().resolve():
        return Path(last.name)
    return DEFAULT_FOLDER if DEFAULT_FOLDER.is_dir() else None


def remember(folder: Path) -> None:
    with contextlib.suppress(OSError):  # A read-only home must not keep anyone from the lessons.
        write_whole(_memory(), os.fsencode(folder.resolve()))


def remembered() -> Path | None:
    with contextlib.suppress(OSError, ValueError):
        folder = Path(os.fsdecode(_memory().read_bytes()))
        if folder.is_absolute() and _has_lessons(folder):
            return folder
    return None


def _memory() -> Path:
    settings = os.environ.get("BAYES_COURSE_CONFIG_DIR")
    return Path(settings or platformdirs.user_config_dir("bayes-course"), "learner-folder")


def _was_started(folder: Path) -> bool:
    is_handout = os.path.isdir(folder / "course" / "checks")
    return os.path.isfile(folder / CONTENTS) and not is_handout and _has_lessons(folder)


def _has_lessons(folder: Path) -> bool:
    return any(os.path.isdir(folder / name) for name in shipped().assignments())
