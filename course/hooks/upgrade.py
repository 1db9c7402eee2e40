"""Let `nbgrader db upgrade` work in a folder with a ? or a % in its name."""

import functools
import sys
from typing import Any

from nbgrader import dbutil

from course.gradebook.database import sqlite_path

_stock_write = dbutil.write_alembic_ini


def upgrade_in_any_folder() -> None:
    dbutil.write_alembic_ini = _write_alembic_ini
    if module := sys.modules.get("nbgrader.apps.dbapp"):
        _back_up_by_path(module.DbUpgradeApp)


def _write_alembic_ini(alembic_ini: str, db_url: str) -> None:
    _stock_write(alembic_ini, db_url.replace("%", "%%"))  # In that file, % starts a variable.


@functools.cache
def _back_up_by_path(app: Any) -> None:
    """nbgrader takes the end of the gradebook's address for its path."""
    stock = app._backup_db_file

    def back_up(self: Any, _: str) -> None:
        if (path := sqlite_path(self.coursedir.db_url)) and path.is_file():
            stock(self, str(path))

    app._backup_db_file = back_up
