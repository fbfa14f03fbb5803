"""Prepared statements on PostgreSQL, several to a round trip.

pg8000 has the server answer each statement in three packets, and waits for them. This is all that reaches into it.
"""

import socket
import time
from struct import pack
from typing import Any

import sqlalchemy as sa
from pg8000.converters import make_params
from pg8000.core import BIND, EXECUTE, IN_TRANSACTION, SYNC, Context, _flush

PLAN_SECONDS = 1.0
"""How long a plan is kept. One that was made for a new table reads all of it, until autovacuum comes by."""


def connected(driver: Any) -> Any:
    """A statement longer than pg8000's buffer leaves in parts, of which the last would wait 40 ms for an ACK."""
    if driver._usock.family in (socket.AF_INET, socket.AF_INET6):
        driver._usock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return driver


def rows_of(raw: sa.PoolProxiedConnection, sql: str, given: list[Any]) -> list[Any]:
    """A statement without columns leaves with the next that has some, or with COMMIT, which then raises its error."""
    driver: Any = raw.driver_connection
    if time.monotonic() - raw.info.setdefault("planned", time.monotonic()) > PLAN_SECONDS:
        raw.info["planned"] = time.monotonic()
        _send(driver, raw.info, "DISCARD PLANS", [])
    columns, readers = _send(driver, raw.info, sql, given)
    if sql == "BEGIN":  # So that pg8000 begins no second transaction, and rolls this one back if need be.
        driver._transaction_status = IN_TRANSACTION
    if not columns and sql != "COMMIT":
        return []
    driver._send_message(SYNC, b"")
    _flush(driver._sock)
    driver.handle_messages(context := Context(sql, columns=columns, input_funcs=readers))
    return context.rows or []


def _send(driver: Any, prepared: dict[str, Any], sql: str, given: list[Any]) -> tuple[Any, Any]:
    """Into the socket's buffer. Gives the statement's columns, and what reads each."""
    if sql not in prepared:
        prepared[sql] = driver.prepare_statement(sql % tuple(f"${n + 1}" for n in range(len(given))), ())
    name, columns, readers = prepared[sql]
    bound = [b"\0", name, pack("!HH", 0, len(given))]
    for text in make_params(driver.py_types, given):
        value = (text or "").encode(driver._client_encoding)
        bound += pack("!i", -1 if text is None else len(value)), value
    driver._send_message(BIND, b"".join([*bound, bytes(2)]))
    driver._send_message(EXECUTE, bytes(5))
    return columns, readers
