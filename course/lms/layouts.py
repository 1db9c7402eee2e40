"""Tell from a download's file names which system made it, and whose each file is."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from os.path import commonprefix
from pathlib import PurePosixPath

from course.lms.downloads import Entry

CANVAS, MOODLE, BLACKBOARD, FOLDERS = "Canvas", "Moodle", "Blackboard", "plain folders"
ANONYMOUS = "anon_"

_PATTERNS = {  # Canvas's is last because the others' names can fit it too.
    MOODLE: re.compile(r"(?P<name>.*?)_(?P<id>\d+)_assignsubmission_[a-z]+(?:_(?P<file>.*))?"),
    BLACKBOARD: re.compile(
        r"(?P<head>.+?_.+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)"
    ),
    CANVAS: re.compile(
        r"(?:(?P<name>.*?)_)??(?:(?P<late>LATE|late)_)?(?P<id>anon_[A-Za-z0-9]{5}|[1-9]\d*)_"
        r"(?:(?P<upload>[1-9]\d*)_(?P<file>.+)|(?P<entry>(?:text|link)\.html))"
    ),
}
_CANVAS_REPEAT = re.compile(r"-(?:\d+|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})(?=\.\w+$)")
_COPY_MARK = re.compile(r"\(\d+\)|-Copy\d*| - Copy| copy\b")
_BLACKBOARD_NAME = re.compile(r"[^:\n]+: *(?P<name>.*?) *\((?P<id>[^()\n]+)\)\s*$", re.MULTILINE)

Parts = tuple[str, ...]


@dataclass
class Attempt:
    order: int | None = None
    """Higher for a later attempt, where the names tell."""
    time: datetime | None = None
    """On the clock of the LMS, with no zone."""
    late: bool = False
    files: list[tuple[Parts, Entry]] = field(default_factory=list)


@dataclass
class Sender:
    id: str
    name: str = ""
    email: str = ""
    attempts: dict[object, Attempt] = field(default_factory=lambda: defaultdict(Attempt))

    def in_order(self) -> list[Attempt]:
        return sorted(self.attempts.values(), key=lambda attempt: attempt.order or 0)


@dataclass
class Delivery:
    system: str
    senders: dict[str, Sender] = field(default_factory=dict)
    strays: list[Entry] = field(default_factory=list)

    def sender(self, id: str, name: str = "") -> Sender:
        return self.senders.setdefault(id, Sender(id, name))


@dataclass(frozen=True)
class _Named:
    """An entry with one of its path's parts in an LMS's form."""

    entry: Entry
    match: re.Match[str]
    above: Parts
    below: Parts


def sort_out(entries: Sequence[Entry], lesson: str) -> Delivery:
    found = {system: _named(entries, pattern) for system, pattern in _PATTERNS.items()}
    system = _system(entries, found)
    if system == FOLDERS:
        return _from_folders(entries, lesson)
    delivery = Delivery(system)
    readers: dict[str, Callable[[Delivery, list[_Named], str], None]] = {
        CANVAS: _from_canvas,
        MOODLE: _from_moodle,
        BLACKBOARD: _from_blackboard,
    }
    readers[system](delivery, found[system], lesson)
    placed = {id(named.entry) for named in found[system]}
    delivery.strays += [entry for entry in entries if id(entry) not in placed]
    return delivery


def _named(entries: Sequence[Entry], pattern: re.Pattern[str]) -> list[_Named]:
    found = []
    for entry in entries:
        for depth, part in enumerate(entry.parts):
            if len(part) < 500 and (match := pattern.fullmatch(part)):
                found.append(_Named(entry, match, entry.parts[:depth], entry.parts[depth + 1 :]))
                break
    return found


def _system(entries: Sequence[Entry], found: dict[str, list[_Named]]) -> str:
    """The form that most of the work is named in, so that no one student's names decide it."""
    work = {system: [n for n in found[system] if _is_work(n.entry)] for system in found}
    most = max(map(len, work.values()))
    for system in (MOODLE, BLACKBOARD):
        if 2 * len(work[system]) > most:
            return system
    is_flat = len({named.above for named in work[CANVAS]}) == 1
    is_usual = 2 * len(work[CANVAS]) >= sum(map(_is_work, entries))
    return CANVAS if is_flat and is_usual else FOLDERS


def _is_work(entry: Entry) -> bool:
    return entry.is_notebook or entry.is_zip


def _from_canvas(delivery: Delivery, files: list[_Named], lesson: str) -> None:
    """Of the uploads that Canvas named x.ipynb, x-1.ipynb and so on, the last is the attempt."""
    seen: set[tuple[str, str]] = set()
    for named in sorted(files, key=lambda named: -int(named.match["upload"] or 0)):
        match, entry = named.match, named.entry
        name = match["file"] or match["entry"]
        original = _CANVAS_REPEAT.sub("", name) if _is_work(entry) and not named.below else name
        version = (match["id"], "/".join((original, *named.below)))
        sender = delivery.sender(match["id"], match["name"] or "")
        attempt = sender.attempts[match["upload"] if version in seen else "latest"]
        seen.add(version)
        attempt.order = attempt.order or int(match["upload"] or 0) or None
        attempt.late |= bool(match["late"])
        name = original if original == f"{lesson}.ipynb" else name
        attempt.files.append(((name, *named.below), entry))


def _from_moodle(delivery: Delivery, files: list[_Named], lesson: str) -> None:
    for named in files:
        match = named.match
        path = (*filter(None, [match["file"]]), *named.below) or (match[0],)
        sender = delivery.sender(match["id"], match["name"].replace("_", " "))
        sender.attempts["latest"].files.append((path, named.entry))


def _from_blackboard(delivery: Delivery, files: list[_Named], lesson: str) -> None:
    """Names start {assignment}_{username}, and either may hold underscores."""
    people: dict[str, tuple[str, str]] = {}
    for named in files:
        if not named.match["file"] and not named.entry.problem:
            line = _BLACKBOARD_NAME.match(named.entry.read()[:500].decode("utf-8-sig", "replace"))
            if line and named.match["head"].endswith(f"_{line['id']}"):
                people[named.match["head"]] = line["id"], line["name"]
    titles = [head.removesuffix(username) for head, (username, _) in people.items()]
    shared = commonprefix(titles or [named.match["head"] for named in files])
    for named in files:
        head = named.match["head"]
        username, name = people.get(head, (head[shared.rfind("_") + 1 :] or head, ""))
        try:
            time = datetime.strptime(named.match["time"], "%Y-%m-%d-%H-%M-%S")
        except ValueError:
            delivery.strays.append(named.entry)
            continue
        attempt = delivery.sender(username, name).attempts[time]
        attempt.time, attempt.order = time, order_of(time)
        path = (named.match["file"] or "blackboard-receipt.txt", *named.below)
        attempt.files.append((path, named.entry))


def order_of(time: datetime) -> int:
    return int(f"{time:%Y%m%d%H%M%S}")


def _from_folders(entries: Sequence[Entry], lesson: str) -> Delivery:
    """A folder, a notebook or a zip for each student, perhaps all inside one folder."""
    work = [entry.parts for entry in entries if _is_work(entry)]
    wrapper: Parts = ()
    while _wraps_a_class([parts[len(wrapper) :] for parts in work], lesson):
        wrapper = work[0][: len(wrapper) + 1]
    delivery = Delivery(FOLDERS)
    for entry in entries:
        parts = entry.parts[len(wrapper) :]
        is_inside = parts and entry.parts[: len(wrapper)] == wrapper
        owner = _owner(parts, lesson) if is_inside and (parts[1:] or _is_work(entry)) else ""
        if not owner:
            delivery.strays.append(entry)
            continue
        path = parts[1:] or (f"{lesson}.ipynb" if entry.is_notebook else parts[0],)
        path = path[1:] if path[0] == lesson and path[1:] else path
        delivery.sender(owner).attempts["latest"].files.append((path, entry))
    return delivery


def _wraps_a_class(paths: list[Parts], lesson: str) -> bool:
    if len({path[0] for path in paths}) != 1 or any(len(path) < 2 for path in paths):
        return False
    owners = {_owner(path[1:], lesson) for path in paths} - {""}
    return len(owners) > 1 or paths[0][0].casefold() in (lesson, "submitted", "submissions")


def _owner(parts: Parts, lesson: str) -> str:
    """A folder's name, or what a file's name holds besides the lesson's."""
    name = parts[0] if parts[1:] else _COPY_MARK.sub("", PurePosixPath(parts[0]).stem)
    for known in (lesson, ".ipynb"):
        name = re.sub(re.escape(known), "", name, flags=re.IGNORECASE)
    return name.strip(" _-.")
