"""The statements that every turn runs, on the driver's own cursor. SQLAlchemy's layers would triple their cost."""

from collections.abc import Iterable, Mapping
from typing import Any

import sqlalchemy as sa


class Prepared:
    def __init__(self, engine: sa.Engine, statement: sa.ClauseElement, columns: Iterable[str] = ()) -> None:
        """`columns` are those that an INSERT or UPDATE sets."""
        compiled: Any = statement.compile(engine, column_keys=list(columns))
        self._sql, self._by_name, dialect = str(compiled), not compiled.positional, engine.dialect
        self._binds = [
            (name, compiled.binds[name].type.dialect_impl(dialect).bind_processor(dialect))
            for name in compiled.positiontup or compiled.params
        ]

    def __call__(self, connection: sa.Connection, values: Mapping[str, Any]) -> Any:
        """The cursor, with its `rowcount` and raw rows."""
        bound = [convert(values[name]) if convert else values[name] for name, convert in self._binds]
        named = self._by_name and {name: value for (name, _), value in zip(self._binds, bound, strict=True)}
        return execute(connection, self._sql, named or bound)


def execute(connection: sa.Connection, sql: str, values: Any = ()) -> Any:
    cursor, dialect = connection.connection.cursor(), connection.dialect
    try:
        cursor.execute(sql, values)
    except dialect.loaded_dbapi.Error as error:
        if lost := dialect.is_disconnect(error, connection.connection, cursor):
            connection.invalidate()
            connection.engine.dispose()  # The pool's other connections are as dead.
        raise sa.exc.DBAPIError(sql, None, error, connection_invalidated=lost) from error
    return cursor
