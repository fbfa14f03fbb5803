"""Open a database and bring its tables up to date."""

import getpass
import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from dimmi.environment import hide
from dimmi.errors import DimmiError, suggest
from dimmi.store.tables import REVISION, metadata

IN_MEMORY = "sqlite://"

# The pool would print a long traceback for each dead connection that it fails to close politely.
logging.getLogger("sqlalchemy.pool").setLevel(logging.CRITICAL)

_ALEMBIC = threading.Lock()
"""Alembic keeps its connection in a global, so a process migrates one database at a time."""
_VERSION = sa.Table(
    "alembic_version", sa.MetaData(), sa.Column("version_num", sa.String(32), primary_key=True)
)
_FORMS = "Give a file's path, sqlite:///PATH or postgresql://USER@HOST/NAME."


class LeaseError(Exception):
    """Another writer has the conversation. Nothing of this turn was committed, so it can be sent again."""


class ErasedError(LeaseError):
    """The turn's user or conversation was erased while it was under way, so nothing of it is stored."""

    def __str__(self) -> str:
        return "The conversation was erased while this message was being answered."


def connect(location: str | Path, *, create: bool = True) -> sa.Engine:
    """An engine for a database URL or the path of a SQLite file.

    Without `create`, a database that dimmi has not written to is an error and stays untouched.
    """
    url = _url(str(location))
    hide(url.password)
    shown = url.database if url.get_backend_name() == "sqlite" else url.render_as_string()
    if not create and url.get_backend_name() == "sqlite" and not Path(url.database or "").is_file():
        raise DimmiError(f"{shown}: no such database. `dimmi serve` writes to dimmi.db unless given --db.")
    try:
        engine = _sqlite(url, create) if url.get_backend_name() == "sqlite" else _postgresql(url)
        with engine.connect() as connection:
            revision = _revision(connection)
        if revision is None and not create:
            raise DimmiError(f"{shown}: this database holds no dimmi log.")
        if revision != REVISION:
            _upgrade(engine, str(shown))
    except sa.exc.DBAPIError as error:
        raise DimmiError(f"{shown}: cannot open the database: {reason(error)}.") from None
    return engine


@contextmanager
def existing(location: str | Path) -> Iterator[sa.Engine]:
    """A database that dimmi has written to, for the length of the block."""
    engine = connect(location, create=False)
    try:
        yield engine
    finally:
        engine.dispose()


def insert(engine: sa.Engine | sa.Connection, table: sa.Table) -> Any:
    """The database's own INSERT, which has `on_conflict_do_nothing` and `on_conflict_do_update`."""
    return import_module(f"sqlalchemy.dialects.{engine.dialect.name}").insert(table)


def reason(error: sa.exc.SQLAlchemyError) -> str:
    """The driver's own words, without the statement. Those of pg8000 come as a dict of the protocol's fields."""
    cause = getattr(error, "orig", None) or error
    fields = cause.args[0] if cause.args else None
    return str(fields.get("M", fields) if isinstance(fields, dict) else cause).rstrip(". \n")


def _url(location: str) -> sa.URL:
    if not location.strip():  # An unset shell variable must not turn into a log that is kept nowhere.
        raise DimmiError(f"The database's name is empty. {_FORMS}")
    if "://" not in location:
        return sa.URL.create("sqlite", database=location)
    try:
        url = sa.make_url(location)
    except (sa.exc.ArgumentError, ValueError):
        url = sa.URL.create("unknown")
    if url.drivername in ("postgres", "postgresql"):
        return url.set(drivername="postgresql+pg8000", username=url.username or getpass.getuser())
    if url.drivername not in ("sqlite", "sqlite+pysqlite") and url.get_backend_name() != "postgresql":
        raise DimmiError(f"The database's URL is not one that dimmi knows. {_FORMS}")
    return url


def _sqlite(url: sa.URL, create: bool) -> sa.Engine:
    # One connection writes, for `transact` queues writers. The others read, but each would have its own memory.
    in_memory = url.database in (None, "", ":memory:")
    if create and not in_memory:
        with suppress(OSError):  # For its owner's eyes only. If it cannot be made, SQLite says why.
            Path(url.database or "").touch(0o600, exist_ok=False)
    engine = sa.create_engine(
        url,
        poolclass=sa.QueuePool,
        pool_size=1 if in_memory else 8,
        pool_use_lifo=True,
        max_overflow=0,
        hide_parameters=True,
        connect_args={"check_same_thread": False, "timeout": 30},
    )

    @sa.event.listens_for(engine, "connect")
    def configure(connection: Any, _: object) -> None:
        if create:
            connection.execute("PRAGMA journal_mode = WAL")
        connection.execute("PRAGMA synchronous = FULL")
        connection.execute("PRAGMA secure_delete = ON")

    return engine


def _postgresql(url: sa.URL) -> sa.Engine:
    options = {}
    if url.drivername == "postgresql+pg8000":
        if unknown := url.query.keys() - {"sslmode", "sslrootcert", "application_name", "unix_sock"}:
            raise DimmiError(f'The database URL has the unknown option "{min(unknown)}". Remove it.')
        options = {"ssl_context": _encryption(url), "timeout": 60}
        url = url.difference_update_query(["sslmode", "sslrootcert"])
    try:
        engine = sa.create_engine(
            url, hide_parameters=True, pool_size=10, pool_use_lifo=True, max_overflow=0, connect_args=options
        )
    except ImportError as error:
        raise DimmiError(f"PostgreSQL needs the package {error.name}: pip install {error.name}") from None
    except sa.exc.NoSuchModuleError:
        raise DimmiError(f'There is no driver "{url.drivername}". {_FORMS}') from None

    @sa.event.listens_for(engine, "do_connect")
    def dial(dialect: Any, _: object, arguments: Any, options: Any) -> Any:
        try:
            driver = dialect.connect(*arguments, **options)
        except OSError as error:  # pg8000 lets those of the handshake through.
            raise dialect.loaded_dbapi.InterfaceError(str(error)) from error
        return (
            import_module("dimmi.store.pipeline").connected(driver) if dialect.driver == "pg8000" else driver
        )

    return engine


def _encryption(url: sa.URL) -> Any:
    """The `sslmode` in a hosted database's URL, which pg8000 does not read, as its `ssl_context`."""
    mode = str(url.query.get("sslmode", "prefer"))
    unverified = {"disable": False, "prefer": None, "require": True}
    if mode in unverified:
        return unverified[mode]
    if mode != "verify-full":
        raise DimmiError(f'There is no sslmode "{mode}". {suggest(mode, [*unverified, "verify-full"])}')
    import ssl

    return ssl.create_default_context(cafile=str(url.query.get("sslrootcert", "")) or None)


def _revision(connection: sa.Connection) -> str | None:
    if not sa.inspect(connection).has_table(_VERSION.name):
        return None
    revision: str | None = connection.scalar(sa.select(_VERSION))
    return revision


def _upgrade(engine: sa.Engine, shown: str) -> None:
    with _ALEMBIC, engine.begin() as connection:
        # Two processes may start on a new database at once: the second waits here, then finds nothing to do.
        lock = "BEGIN IMMEDIATE" if engine.name == "sqlite" else "SELECT pg_advisory_xact_lock(4636)"
        connection.exec_driver_sql(lock)
        if _revision(connection) is None:  # Without Alembic, which is slow to import.
            for table in (*metadata.sorted_tables, _VERSION):
                table.create(connection)
            connection.execute(_VERSION.insert().values(version_num=REVISION))
        else:
            _migrate(connection, shown)


def _migrate(connection: sa.Connection, shown: str) -> None:
    from alembic import command, config, util

    settings = config.Config(attributes={"connection": connection})
    settings.set_main_option("script_location", "dimmi.store:migrations")
    try:
        command.upgrade(settings, "head")
    except util.CommandError:
        raise DimmiError(
            f"{shown}: a newer dimmi or another program made this database. "
            "Upgrade dimmi, or choose another database."
        ) from None
