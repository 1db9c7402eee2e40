"""The links at the end of a lesson.

A master's last cell only names the next lesson, because where that is, and whether a student has
it at all, is not known until the lesson is copied to a learner's folder or a handout.
"""

import json
from urllib.parse import quote

NAVIGATION_CELL = "navigation"


def link(title: str, path: str) -> str:
    return f"[{title}]({quote(path)})"


def with_links(notebook: bytes, contents: str, following: tuple[str, str] | None) -> bytes:
    """`contents` is the path to that page, and `following` the next lesson's title and path.
    A notebook that has no cell for links comes back as it was."""
    document = json.loads(notebook)
    cell = next((c for c in document["cells"] if c.get("id") == NAVIGATION_CELL), None)
    if cell is None:
        return notebook
    # With none of the master's lines left, the grader does not take this for the student's text.
    onward = f" · Next: {link(*following)}" if following else ""
    cell["source"] = [link("Contents", contents) + onward]
    return (json.dumps(document, indent=1, ensure_ascii=False) + "\n").encode()
