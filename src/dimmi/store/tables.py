"""The tables as they are today. Each change to them needs a migration and a new REVISION.

`dimmi forget` deletes by the columns `bot`, `conversation` and `user`, and retention by `time`.
"""

import sqlalchemy as sa

REVISION = "0001"

metadata = sa.MetaData()


def _by_user(table: str) -> sa.Index:
    """Any user can ask to be forgotten, so that must not read the whole log."""
    known = sa.column("user").is_not(None)
    return sa.Index(f"{table}_by_user", "user", sqlite_where=known, postgresql_where=known)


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
    sa.Column("time", sa.Double, nullable=False),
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
    sa.Column("scheduled", sa.Boolean, nullable=False),
    sa.UniqueConstraint("bot", "conversation", "message", name="one_turn_per_message"),
    sa.Index("turns_by_time", "time"),
    _by_user("turns"),
    sa.Index("turns_by_bot", "bot", "time"),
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
    sa.Column("user", sa.Text),
    sa.Index("actions_by_conversation", "bot", "conversation"),
    _by_user("actions"),
)

scheduled = sa.Table(
    "scheduled",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("bot", sa.Text, nullable=False),
    sa.Column("conversation", sa.Text, nullable=False),
    sa.Column("name", sa.Text),
    sa.Column("due", sa.Double, nullable=False),
    sa.Column("claimed_until", sa.Double, nullable=False),
    sa.Column("after", sa.Integer, nullable=False),
    sa.Column("user", sa.Text),
    sa.Column("channel", sa.Text),
    sa.Column("content", sa.JSON, nullable=False),
    sa.Index("scheduled_by_due", "due"),
    sa.Index("scheduled_by_conversation", "bot", "conversation", "due"),
)

memories = sa.Table(
    "memories",
    metadata,
    sa.Column("user", sa.Text, primary_key=True),
    sa.Column("bot", sa.Text, primary_key=True),
    sa.Column("conversation", sa.Text, index=True),  # Only where it stands for a user.
    sa.Column("content", sa.JSON, nullable=False),
    sa.Column("time", sa.Double, nullable=False),
)

records = sa.Table(
    "records",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("bot", sa.Text, nullable=False),
    sa.Column("user", sa.Text, nullable=False),
    sa.Column("conversation", sa.Text, index=True),  # Only where it stands for a user.
    sa.Column("kind", sa.Text, nullable=False),
    sa.Column("key", sa.Text, nullable=False),
    sa.Column("value", sa.JSON),
    sa.Column("time", sa.Double, nullable=False),
    sa.Index("records_by_key", "bot", "kind", "key", "time"),
    sa.Index("records_by_user", "user", "bot", "kind", "time"),
    sa.Index("records_by_time", "bot", "kind", "time"),
)

attachments = sa.Table(
    "attachments",
    metadata,
    sa.Column("key", sa.Text, primary_key=True),
    sa.Column("bot", sa.Text, nullable=False),
    sa.Column("conversation", sa.Text, nullable=False, index=True),
    sa.Column("user", sa.Text, index=True),
    sa.Column("time", sa.Double, nullable=False),
    sa.Column("kind", sa.Text, nullable=False),
    sa.Column("content", sa.JSON, nullable=False),
)

erasures = sa.Table(
    "erasures",
    metadata,
    sa.Column("mark", sa.BigInteger, primary_key=True, autoincrement=False),
    sa.Column("time", sa.Double, nullable=False),
)

chats = sa.Table(
    "chats",
    metadata,
    sa.Column("bot", sa.Text, primary_key=True),
    sa.Column("conversation", sa.Text, primary_key=True),
    sa.Column("user", sa.Text, nullable=False),
    sa.Column("channel", sa.Text, nullable=False),
    sa.Column("address", sa.JSON),
    sa.Column("closed", sa.Boolean, nullable=False),
    sa.Column("time", sa.Double, nullable=False),  # When its user last wrote.
)

letters = sa.Table(
    "letters",
    metadata,
    sa.Column("bot", sa.Text, primary_key=True),
    sa.Column("conversation", sa.Text, primary_key=True),
    sa.Column("box", sa.Text, primary_key=True),
    sa.Column("number", sa.BigInteger, primary_key=True, autoincrement=False),
    sa.Column("key", sa.Text, nullable=False),
    sa.Column("body", sa.JSON(none_as_null=True)),
    sa.Column("time", sa.Double, nullable=False, index=True),
    sa.UniqueConstraint("bot", "conversation", "box", "key", name="one_letter_per_key"),
)

lanes = sa.Table(
    "lanes",
    metadata,
    sa.Column("bot", sa.Text, primary_key=True),
    sa.Column("conversation", sa.Text, primary_key=True),
    sa.Column("box", sa.Text, primary_key=True),
    sa.Column("account", sa.Text, nullable=False),
    sa.Column("added", sa.BigInteger, nullable=False),
    sa.Column("done", sa.BigInteger, nullable=False),
    sa.Column("part", sa.Integer, nullable=False),
    sa.Column("tries", sa.Integer, nullable=False),
    # Null when all is done. While a worker holds the lane, the end of its lease.
    sa.Column("due", sa.Double),
    sa.Column("holder", sa.Text),
    sa.Column("time", sa.Double, nullable=False, index=True),
    sa.Index("lanes_due", "box", "due"),
)

clocks = sa.Table(
    "clocks",
    metadata,
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("until", sa.Double, nullable=False),
    sa.Column("holder", sa.Text),
)

linked = sa.Table(
    "linked",
    metadata,
    sa.Column("bot", sa.Text, primary_key=True),
    sa.Column("conversation", sa.Text, primary_key=True),
    sa.Column("user", sa.Text),
    sa.Column("language", sa.Text, nullable=False),
    sa.Column("time", sa.Double, nullable=False),
)

notices = sa.Table(
    "notices",
    metadata,
    sa.Column("key", sa.Text, primary_key=True),
    sa.Column("bot", sa.Text, nullable=False),
    sa.Column("conversation", sa.Text),
    sa.Column("language", sa.Text, nullable=False),
    sa.Column("time", sa.Double, nullable=False),
    sa.Column("content", sa.JSON, nullable=False),
)

labels = sa.Table(
    "labels",
    metadata,
    sa.Column("bot", sa.Text, primary_key=True),
    sa.Column("conversation", sa.Text, primary_key=True),  # Empty for a verdict on the whole bot.
    sa.Column("judge", sa.Text, primary_key=True),
    sa.Column("verdict", sa.Boolean),  # Egregious, or for a bot in production. Null once taken back.
    sa.Column("made", sa.Double, nullable=False, index=True),
    sa.Column("time", sa.Double),  # Of the conversation's last turn, so that the two expire together.
)

findings = sa.Table(
    "findings",
    metadata,
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("made", sa.Double, nullable=False),
    sa.Column("time", sa.Double),
    sa.Column("body", sa.LargeBinary, nullable=False),
)

lessons = sa.Table(
    "lessons",
    metadata,
    sa.Column("bot", sa.Text, primary_key=True),
    sa.Column("key", sa.Text, primary_key=True),
    sa.Column("conversation", sa.Text, nullable=False),
    sa.Column("user", sa.Text),
    sa.Column("time", sa.Double, nullable=False),
    sa.Column("line", sa.Text),  # Null for a message that was dismissed.
    sa.Column("intent", sa.Text),
    sa.Column("language", sa.Text),
    sa.Column("reply", sa.Text),
    sa.Column("release", sa.Text),  # Null in the draft.
)

releases = sa.Table(
    "releases",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("bot", sa.Text, nullable=False),
    sa.Column("made", sa.Double, nullable=False),
    sa.Column("examples", sa.Integer, nullable=False),
    sa.Column("cuts", sa.JSON, nullable=False),
    sa.Column("before", sa.Text, nullable=False),
)
