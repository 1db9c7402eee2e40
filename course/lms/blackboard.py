"""Blackboard: its download of an assignment's files."""

import re
from collections.abc import Sequence
from datetime import datetime
from os.path import commonprefix

from course.errors import CourseError
from course.lms.deliveries import Delivery, Named, named_like, order_of
from course.lms.downloads import Entry
from course.lms.names import folder_name
from course.lms.students import lasting_ids
from course.lms.system import Collecting, System

_NAME_LINE = re.compile(r"[^:\n]+: *(?P<name>.*?) *\((?P<id>[^()\n]+)\)\s*$", re.MULTILINE)


class Blackboard(System):
    name = "Blackboard"
    option = "blackboard"
    # The sender is {assignment}_{username}, and either may hold underscores.
    pattern = re.compile(
        r"(?P<sender>.+?_.+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)"
    )

    def sort_out(self, entries: Sequence[Entry], collecting: Collecting) -> Delivery:
        files = named_like(self.pattern, entries)
        people = _people(files)
        delivery = Delivery()
        for named in files:
            try:
                time = datetime.strptime(named.match["time"], "%Y-%m-%d-%H-%M-%S")
            except ValueError:
                continue
            sender = delivery.sender(*people[named.match["sender"]])
            sender.lms_user_id = sender.id
            attempt = sender.attempts[time]
            attempt.time, attempt.order = time, order_of(time)
            path = (named.match["file"] or "blackboard-receipt.txt", *named.below)
            attempt.files.append((path, named.entry))
        return delivery

    def student_ids(
        self, delivery: Delivery, collected: dict[str, list[str]], collecting: Collecting
    ) -> dict[str, str]:
        return lasting_ids(delivery, collected, collecting.known, lambda s: folder_name(s.id))


def _people(files: list[Named]) -> dict[str, tuple[str, str]]:
    """The username and the name for each start of a file's name, from the .txt receipts."""
    people = {}
    for named in files:
        if not named.match["file"] and not named.entry.problem:
            line = _NAME_LINE.match(named.entry.read()[:500].decode("utf-8-sig", "replace"))
            if line and named.match["sender"].endswith(f"_{line['id']}"):
                people[named.match["sender"]] = line["id"], line["name"]
    starts = sorted({named.match["sender"] for named in files})
    titles = {start.removesuffix(username) for start, (username, _) in people.items()}
    if not titles:
        shared = commonprefix(starts)
        titles = {shared[: shared.rfind("_") + 1]}
    for start in starts:
        if start not in people:
            usernames = [start.removeprefix(t) for t in titles if t and start.startswith(t)]
            if len(usernames) != 1 or not usernames[0]:
                raise CourseError(
                    f"In {start!r}, nothing tells where the username starts. Nothing was "
                    "collected. Give one assignment's download, with Blackboard's .txt files."
                )
            people[start] = usernames[0], ""
    return people
