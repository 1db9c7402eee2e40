"""Write one attempt's files into a new folder, with the student's own zips unpacked."""

import hashlib
import io
from dataclasses import dataclass, field
from os.path import commonprefix, splitext
from pathlib import Path

from course.errors import CourseError
from course.lms.deliveries import Attempt, Parts
from course.lms.downloads import (
    MAX_FILE_MB,
    Entry,
    clutter,
    safe_name,
    zip_entries,
)
from course.submissions.files import EXCHANGE_FILES, MAX_FILES


@dataclass
class Unpacked:
    folder: Path
    digest: str = ""
    notebooks: list[Path] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    unplaced: list[tuple[str, str]] = field(default_factory=list)
    """Each file's name in the download, and why."""
    clutter: list[str] = field(default_factory=list)


def unpack(attempt: Attempt, folder: Path) -> Unpacked:
    folder.mkdir()
    writer = _Writer(Unpacked(folder))
    # Zips go last, so that what was handed in loose keeps its name.
    for parts, entry in sorted(attempt.files, key=lambda file: (file[1].is_zip, file[0])):
        if writer.admits(parts, entry, entry.name):
            content = entry.read()
            writer.write(parts, entry, content)
            if entry.is_zip:
                _unpack_zip(writer, parts, entry, content)
    writer.result.digest = writer.digest.hexdigest()
    return writer.result


def inside(entry: Entry, content: bytes) -> list[Entry]:
    """What a student's zip holds, if that includes a notebook. A zip of data stays as it is."""
    entries = zip_entries(io.BytesIO(content), entry.parts[-1])
    wanted = [inner for inner in entries if not clutter(inner.parts)]
    if not any(inner.is_notebook for inner in wanted):
        return []
    if len(wanted) > MAX_FILES or sum(inner.size for inner in wanted) > MAX_FILE_MB * 1e6:
        raise CourseError(f"It holds more than {MAX_FILES} files or {MAX_FILE_MB} MB.")
    return entries


def _unpack_zip(writer: "_Writer", parts: Parts, entry: Entry, content: bytes) -> None:
    try:
        files = [
            (inner, inner.read())
            for inner in inside(entry, content)
            if writer.admits(inner.parts, inner, f"{entry.name}/{inner.name}")
        ]
    except CourseError as error:
        writer.result.notes.append(f"{parts[-1]} was not unpacked. {error}")
        return
    # Without the folder that was zipped, the student's modules lie where the grader imports from.
    wrapper = len(commonprefix([inner.parts[:-1] for inner, _ in files]))
    for inner, inner_content in files:
        writer.write((*parts[:-1], *inner.parts[wrapper:]), inner, inner_content)


class _Writer:
    def __init__(self, result: Unpacked):
        self.result = result
        self.digest = hashlib.sha256()
        # In lower case, because on macOS and Windows names that differ only in case are one.
        self.files: set[Path] = set()
        self.folders: set[Path] = set()

    def admits(self, parts: Parts, entry: Entry, shown: str) -> bool:
        if hidden := clutter(parts):
            self.result.clutter.append(hidden)
        elif entry.problem:
            self.result.unplaced.append((shown, entry.problem))
        return not (hidden or entry.problem)

    def write(self, parts: Parts, entry: Entry, content: bytes) -> None:
        names = [safe_name(part) for part in parts]
        names = [f"_{name}" if name.startswith(".") else name for name in names]
        if names[0].casefold() in EXCHANGE_FILES:
            self.result.notes.append(f"their own {names[0]} is not trusted, and was renamed")
            names[0] = f"student-{names[0]}"
        relative = self._free_path(names)
        path = self.result.folder / relative
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
        self.digest.update(f"{relative.as_posix()}\0{len(content)}\0".encode())
        self.digest.update(content)
        if entry.is_notebook and not entry.is_zip:
            self.result.notebooks.append(path)

    def _free_path(self, names: list[str]) -> Path:
        path = Path()
        for depth, name in enumerate(names, 1):
            is_file = depth == len(names)
            stem, suffix = splitext(name)
            copy = 1
            while (folded := Path(str(path / name).casefold())) in self.files or (
                is_file and folded in self.folders
            ):
                copy += 1
                name = f"{stem} ({copy}){suffix}"
            (self.files if is_file else self.folders).add(folded)
            path /= name
        return path
