"""Conversations, turns, actions and the graph of each bot version."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "secrets",
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("value", sa.Text, nullable=False),
    )
    op.create_table(
        "graphs",
        sa.Column("bot", sa.Text, primary_key=True),
        sa.Column("version", sa.Text, primary_key=True),
        sa.Column("vertices", sa.JSON, nullable=False),
    )
    op.create_table(
        "conversations",
        sa.Column("bot", sa.Text, primary_key=True),
        sa.Column("conversation", sa.Text, primary_key=True),
        sa.Column("turns", sa.Integer, nullable=False),
        sa.Column("state", sa.JSON),
        sa.Column("lease", sa.Text),
        sa.Column("leased_until", sa.Double, nullable=False),
    )
    op.create_table(
        "turns",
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
    op.create_table(
        "actions",
        sa.Column("key", sa.Text, primary_key=True),
        sa.Column("bot", sa.Text, nullable=False),
        sa.Column("conversation", sa.Text, nullable=False),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("time", sa.Double, nullable=False),
        sa.Column("result", sa.JSON(none_as_null=True)),
    )
