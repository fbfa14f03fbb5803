"""The tables as they are today. Each change to them needs a migration and a new REVISION."""

import sqlalchemy as sa

REVISION = "0001"

metadata = sa.MetaData()

secrets = sa.Table(
    "secrets",
    metadata,
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("value", sa.Text, nullable=False),
)

graphs = sa.Table(
    "graphs",
    metadata,
    sa.Column("bot", sa.Text, primary_key=True),
    sa.Column("version", sa.Text, primary_key=True),
    sa.Column("vertices", sa.JSON, nullable=False),
)

conversations = sa.Table(
    "conversations",
    metadata,
    sa.Column("bot", sa.Text, primary_key=True),
    sa.Column("conversation", sa.Text, primary_key=True),
    sa.Column("turns", sa.Integer, nullable=False),
    sa.Column("state", sa.JSON),
    sa.Column("lease", sa.Text),
    sa.Column("leased_until", sa.Double, nullable=False),
)

turns = sa.Table(
    "turns",
    metadata,
    sa.Column("bot", sa.Text, primary_key=True),
    sa.Column("conversation", sa.Text, primary_key=True),
    sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("message", sa.Text),
    sa.Column("text", sa.Text, nullable=False),
    sa.Column("replies", sa.JSON, nullable=False),
    sa.Column("nodes", sa.JSON, nullable=False),
    sa.Column("outcome", sa.Text),
    sa.Column("intent", sa.Text),
    sa.Column("confidence", sa.Double),
    sa.Column("slots", sa.JSON, nullable=False),
    sa.Column("entities", sa.JSON, nullable=False),
    sa.Column("ranking", sa.JSON, nullable=False),
    sa.Column("actions", sa.JSON, nullable=False),
    sa.Column("version", sa.Text),
    sa.Column("user", sa.Text),
    sa.Column("time", sa.Double),
    sa.Column("channel", sa.Text),
    sa.Column("latency_ms", sa.Double),
    sa.Column("feedback", sa.Integer),
    sa.UniqueConstraint("bot", "conversation", "message", name="one_turn_per_message"),
)

actions = sa.Table(
    "actions",
    metadata,
    sa.Column("key", sa.Text, primary_key=True),
    sa.Column("bot", sa.Text, nullable=False),
    sa.Column("conversation", sa.Text, nullable=False),
    sa.Column("name", sa.Text, nullable=False),
    sa.Column("time", sa.Double, nullable=False),
    sa.Column("result", sa.JSON(none_as_null=True)),
)
