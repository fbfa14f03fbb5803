"""The statements that every message runs, on the driver itself. SQLAlchemy's layers would triple their cost."""

from collections import namedtuple
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any

import sqlalchemy as sa

BEGIN = {"pysqlite": sa.text("BEGIN IMMEDIATE"), "pg8000": sa.text("BEGIN")}
"""By driver. Any other begins its transactions itself."""
COMMIT = sa.text("COMMIT")


def run(connection: sa.Connection, statement: sa.Executable, values: Mapping[str, Any] = {}) -> list[Any]:
    """The rows of a statement that is built once. One that writes belongs in `transact`, where it may fail late."""
    dialect = connection.dialect
    if dialect.driver not in BEGIN:
        result = connection.execute(statement, values)
        return list(result) if result.returns_rows else []
    sql, bound, as_row = _compiled(dialect, statement, tuple(values))
    raw, given = connection.connection, bound(values)
    try:
        if dialect.name == "sqlite":
            return list(map(as_row, raw.execute(sql, given)))
        from dimmi.store.pipeline import rows_of

        return list(map(as_row, rows_of(raw, sql, given)))
    except dialect.loaded_dbapi.Error as error:
        if lost := dialect.is_disconnect(error, raw, None):
            connection.invalidate()
            connection.engine.dispose()  # The pool's other connections are as dead.
        raise sa.exc.DBAPIError(sql, None, error, connection_invalidated=lost) from error
    except BaseException:
        # After Ctrl-C, an answer that is left unread would pass for the next one.
        if dialect.name != "sqlite":
            connection.invalidate()
        raise


@lru_cache(256)
def _compiled(
    dialect: sa.Dialect, statement: Any, names: tuple[str, ...]
) -> tuple[str, Callable[[Mapping[str, Any]], list[Any]], Callable[[Any], Any]]:
    """The SQL, and what converts its values and its rows."""
    compiled = statement.compile(dialect=dialect, column_keys=list(names))
    fixed = {name: bind.effective_value for name, bind in compiled.binds.items() if not bind.required}
    binds = [
        (name, compiled.binds[name].type.dialect_impl(dialect).bind_processor(dialect))
        for name in compiled.positiontup
    ]
    columns = dict(getattr(statement, "exported_columns", {}).items())
    row = namedtuple("row", map(str, columns), rename=True)  # type: ignore[misc]
    readers = [  # pg8000 knows each column's type itself.
        dialect.name == "sqlite" and column.type.dialect_impl(dialect).result_processor(dialect, None)
        for column in columns.values()
    ]

    def bound(values: Mapping[str, Any]) -> list[Any]:
        values = {**fixed, **values}
        return [convert(values[name]) if convert else values[name] for name, convert in binds]

    def as_row(raw: Any) -> Any:
        return row._make([read(value) if read else value for read, value in zip(readers, raw, strict=True)])

    return str(compiled), bound, as_row
