"""The settings that choose the bike data."""

from typing import Annotated

from pydantic import BeforeValidator, Field

import dimmi


class FeedSettings(dimmi.Settings):
    feeds: Annotated[
        tuple[str, ...],
        BeforeValidator(lambda value: [value] if isinstance(value, str) else value),
        Field(min_length=1),
    ] = ("sample",)
    catalogue: str | None = "https://raw.githubusercontent.com/MobilityData/gbfs/master/systems.csv"
    citybikes: str | None = "https://api.citybik.es/v2/networks"
    citybikes_key: str | None = None
    silent_minutes: float = Field(60, gt=0)
