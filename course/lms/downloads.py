"""List the files in a zip or a folder. Nothing is written here, and no link is followed."""

import contextlib
import functools
import os
import re
import stat
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from course.errors import CourseError
from course.submissions.files import is_notebook

MAX_ENTRIES = 50_000
MAX_TOTAL_MB = 5000
MAX_FILE_MB = 100
MAX_DEPTH = 12
LEADS_OUT = "its path leads out of the download"

_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, RuntimeError)
_SYSTEM_NAMES = {"__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini"}
_UTF8_FLAG, _ENCRYPTED_FLAG = 0x800, 0x1
_LINK = "it is a link or a device"


@dataclass(frozen=True)
class Entry:
    name: str
    size: int
    read: Callable[[], bytes]
    problem: str = ""
    """Why it must not be read; empty if it may be."""

    @functools.cached_property
    def parts(self) -> tuple[str, ...]:
        return tuple(part for part in self.name.split("/") if part not in ("", ".")) or ("_",)

    @property
    def is_notebook(self) -> bool:
        return is_notebook(Path(self.parts[-1]))

    @property
    def is_zip(self) -> bool:
        return self.name.lower().endswith(".zip")

    @property
    def is_work(self) -> bool:
        return self.is_notebook or self.is_zip


@contextlib.contextmanager
def open_download(path: Path) -> Iterator[list[Entry]]:
    if not path.exists():
        raise CourseError(f"There is no file or folder {path}.")
    with contextlib.ExitStack() as stack:
        if path.is_dir():
            entries = _folder_entries(path)
        elif not path.is_file():
            raise CourseError(f"{path} is neither a zip nor a folder.")
        elif is_notebook(path) and path.suffix.lower() != ".zip":
            entries = [_entry(path.name, path.stat().st_size, path.read_bytes)]
        else:
            entries = zip_entries(stack.enter_context(path.open("rb")), path.name)
        require_within_limits(len(entries), sum(entry.size for entry in entries))
        yield entries


def require_within_limits(entries: int, size: int) -> None:
    advice = "Nothing was collected. Take out what is not students' work, or collect it in parts."
    if entries > MAX_ENTRIES:
        raise CourseError(f"The download holds more than {MAX_ENTRIES:,} files. {advice}")
    if size > MAX_TOTAL_MB * 1e6:
        raise CourseError(f"The download unpacks to more than {MAX_TOTAL_MB:,} MB. {advice}")


def zip_entries(file: BinaryIO, name: str) -> list[Entry]:
    try:
        archive = zipfile.ZipFile(file)
    except _DAMAGE as error:
        raise CourseError(f"{name} is not a zip, or is cut short.") from error
    require_within_limits(len(archive.infolist()), 0)
    return [
        _entry(
            _zip_name(info), info.file_size, functools.partial(_unzip, archive, info), _fault(info)
        )
        for info in archive.infolist()
        if not info.filename.endswith(("/", "\\"))
    ]


def clutter(parts: Sequence[str]) -> str:
    """The hidden or system name in a path, such as .DS_Store, if it has one."""
    hidden = (p for p in parts if p in _SYSTEM_NAMES or (p.startswith(".") and p != ".."))
    return next(hidden, "")


def safe_name(name: str) -> str:
    """A name that Linux, macOS and Windows can all give to a file."""
    name = re.sub(r'[\x00-\x1f\x7f<>:"/\\|?*]', "_", name).strip().rstrip(". ") or "_"
    stem, suffix = os.path.splitext(name)
    return stem.encode()[:100].decode(errors="ignore") + suffix[:12]


def _entry(name: str, size: int, read: Callable[[], bytes], problem: str = "") -> Entry:
    # macOS writes é as two characters, and Windows may write \ for /.
    name = unicodedata.normalize("NFC", name.encode(errors="replace").decode()).replace("\\", "/")
    if ".." in name.split("/") or re.match(r"/|[A-Za-z]:/", name):
        problem = LEADS_OUT
    elif name.count("/") > MAX_DEPTH:
        problem = f"it is more than {MAX_DEPTH} folders deep"
    elif size > MAX_FILE_MB * 1e6:
        problem = f"it is larger than {MAX_FILE_MB} MB"
    return Entry(name, size, read, problem)


def _folder_entries(top: Path) -> list[Entry]:
    entries = []
    folders = [top]
    for folder in folders:
        for path in sorted(folder.iterdir()):
            status = path.lstat()
            if stat.S_ISDIR(status.st_mode) and not clutter([path.name]):
                folders.append(path)
            else:
                problem = "" if stat.S_ISREG(status.st_mode) else _LINK
                name = path.relative_to(top).as_posix()
                entries.append(_entry(name, status.st_size, path.read_bytes, problem))
            require_within_limits(len(entries) + len(folders), 0)
    return entries


def _zip_name(info: zipfile.ZipInfo) -> str:
    """Canvas and macOS write UTF-8 without the flag that says so; Python then reads CP437."""
    if not info.flag_bits & _UTF8_FLAG:
        with contextlib.suppress(UnicodeError):
            return info.filename.encode("cp437").decode()
    return info.filename


def _fault(info: zipfile.ZipInfo) -> str:
    if stat.S_ISLNK(info.external_attr >> 16):
        return _LINK
    if info.flag_bits & _ENCRYPTED_FLAG:
        return "it needs a password"
    # Python can put no bound on what the other methods unpack to.
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        return "it is packed by a method other than Deflate"
    return ""


def _unzip(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> bytes:
    try:
        with archive.open(info) as file:
            return file.read(info.file_size)  # No more than it admits to, which the limits counted.
    except _DAMAGE as error:
        raise CourseError(f"{_zip_name(info)!r} is damaged inside the zip.") from error
