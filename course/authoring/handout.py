"""One zip with released lessons and all that a student needs to run them."""

import io
import re
import zipfile
from collections.abc import Sequence
from importlib.metadata import requires
from pathlib import Path

import course as package
from course.assignments.assignment import notebook_path
from course.assignments.contents import CONTENTS, contents_page
from course.errors import CourseError
from course.files import write_whole
from course.folder import Course

_NEEDED = re.compile(
    r"(corner|emcee|ipywidgets|jupyterlab|matplotlib|nbgrader|numpy|requests|scipy)\b"
)
_README = """\
Bayesian statistics for astronomers

You need Python 3.11 or newer. In this folder, run:

    python3 -m venv .venv            (on Windows: py -m venv .venv)
    source .venv/bin/activate        (on Windows: .venv\\Scripts\\activate)
    pip install -r requirements.txt
    jupyter lab Contents.ipynb

Keep the notebooks beside the folder named course: they import it.
When you have finished a lesson, save it and hand in that one .ipynb file.

The lessons' text is under CC BY 4.0 and the code under BSD-3-Clause, by the bayes-course authors.
"""


def write_handout(course: Course, lessons: Sequence[str], output: Path | None = None) -> Path:
    built = [course.lesson(name) for name in sorted({course.resolve(name) for name in lessons})]
    names = [lesson.name for lesson in built]
    release = course.root / "release"
    title = "handout-" + (names[0] if len(names) == 1 else "-".join(n.split("-")[0] for n in names))

    needed = [line for line in requires("bayes-course") or [] if _NEEDED.match(line)]
    entries = {
        "README.txt": _README.encode(),
        "requirements.txt": "".join(f"{line}\n" for line in needed).encode(),
        CONTENTS: contents_page(release, names, self_study=False).encode(),
        **_student_half(),
    }
    for lesson in built:
        files = {f"{lesson.name}.ipynb": notebook_path(release, lesson.name), **lesson.files}
        for name, path in files.items():
            if entries.setdefault(name, path.read_bytes()) != path.read_bytes():
                raise CourseError(
                    f"{lesson.name}: the handout already has another {name}. Rename it."
                )

    zipped = io.BytesIO()
    with zipfile.ZipFile(zipped, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in entries.items():
            archive.writestr(f"{title}/{name}", content)
    output = output or course.root / "handouts" / f"{title}.zip"
    write_whole(output, zipped.getvalue())
    return output


def _student_half() -> dict[str, bytes]:
    root = Path(package.__file__).parent
    parts = [root / name for name in package.STUDENT_HALF]
    files = [path for part in parts for path in (part, *sorted(part.rglob("*"))) if path.is_file()]
    return {
        path.relative_to(root.parent).as_posix(): path.read_bytes()
        for path in files
        if "__pycache__" not in path.parts
    }
