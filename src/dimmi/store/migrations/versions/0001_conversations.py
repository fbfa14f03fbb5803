"""The tables of the first release. A new database is made from `tables.metadata`, so none precedes this."""

revision = "0001"
down_revision = None


def upgrade() -> None:
    pass
