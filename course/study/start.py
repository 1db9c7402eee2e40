"""Set up a learner's folder and open JupyterLab in it."""

import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from course.assignments.cells import cells_of, read_notebook
from course.assignments.contents import CONTENTS, contents_page
from course.assignments.layout import shipped
from course.assignments.questions import title_in
from course.errors import CourseError
from course.files import write_whole
from course.programs import put_on_path


def copy_lessons(folder: Path) -> list[str]:
    """Copy in whatever is missing, and return the lessons that were."""
    if folder.exists() and not folder.is_dir():
        raise CourseError(f"{folder} is a file. Name a folder for the lessons.")
    release = shipped().root / "release"
    names = shipped().assignments()
    copied = []
    for name in names:
        for original in sorted(path for path in (release / name).rglob("[!.]*") if path.is_file()):
            copy = folder / original.relative_to(release)
            if not os.path.lexists(copy) and ".ipynb_checkpoints" not in original.parts:
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(original, copy)
                copied.append(name)
    if not os.path.lexists(folder / CONTENTS):
        paths = (f"{name}/{name}.ipynb" for name in names)
        links = {path: title_in(cells_of(read_notebook(release / path))) for path in paths}
        write_whole(folder / CONTENTS, contents_page(links, self_study=True))
    return list(dict.fromkeys(copied))


def open_lab(folder: Path, lab_options: Sequence[str]) -> int:
    command = [
        *(sys.executable, "-m", "jupyterlab"),
        f"--ServerApp.root_dir={folder.resolve()}",
        f"--LabApp.default_url=/lab/tree/{CONTENTS}",
        # Nothing here needs the network.
        f"--LabApp.app_settings_dir={Path(__file__).with_name('lab_settings')}",
        "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
        *lab_options,
    ]
    put_on_path()  # For the kernel, and for `bayes-course check` in a terminal there
    os.chdir(folder)
    sys.stdout.flush()
    if sys.platform != "win32":
        os.execv(sys.executable, command)
    return subprocess.call(command)
