"""The messages that ask for the same as one which the bot has no intent for, and a name for that intent."""

from collections.abc import Container
from dataclasses import dataclass

import polars as pl

from dimmi.analytics.advice.grouping import Reader, group
from dimmi.analytics.advice.naming import intent_name, name_groups
from dimmi.teaching.inbox import Inbox, Item

NEAREST, MOST = 60, 12


@dataclass(frozen=True, slots=True)
class Cluster:
    name: str
    items: list[Item]


def cluster_of(inbox: Inbox, text: str, taken: Container[str]) -> Cluster:
    near = inbox.near(text, NEAREST)
    texts = pl.DataFrame({"text": [text, *(each.said.text for each in near)]})
    grouped = group(texts, Reader(inbox.encoder), len(texts))
    own, *others = grouped["group"]
    items = [each for each, number in zip(near, others, strict=True) if number == own and own is not None]
    return Cluster(intent_name(name_groups(grouped).get(own, text), taken), items[:MOST])
