"""`nbgrader collect`, without following links."""

import shutil
from pathlib import Path
from typing import Any

from nbgrader.exchange.default import ExchangeCollect

from course.errors import CourseError
from course.submissions.finding import list_files


class CollectRegularFiles(ExchangeCollect):
    """nbgrader would copy what a link points at, such as the master, as the student's work."""

    def do_copy(self, src: str, dest: str, log: Any = None) -> None:
        Path(dest).mkdir(parents=True)
        try:
            files, links = list_files(Path(src))
            if sum(path.stat().st_size for path in files) > 1000 * self.coursedir.max_dir_size:
                raise CourseError("it is larger than c.CourseDirectory.max_dir_size")
        except (CourseError, OSError) as error:
            self.log.error("Did not collect %s: %s", src, error)
            return
        for link in links:
            self.log.warning("Did not collect %s: it is a link or a device", link)
        for path in files:
            copy = Path(dest, path.relative_to(src))
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, copy, follow_symlinks=False)
