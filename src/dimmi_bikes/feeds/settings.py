"""The settings that choose the bike data."""

from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field

import dimmi
from dimmi_bikes.cities import find_city
from dimmi_bikes.web import Address, checked_address

KEYWORDS = ("sample", "anywhere")


def _checked(entry: str) -> str:
    if "/" in entry:
        return checked_address(entry)
    if entry not in KEYWORDS and not find_city(entry):
        raise ValueError(f'"{entry}" is not a known town. Give a town, an address, "anywhere" or "sample"')
    after = entry.partition(",")[2].strip()
    if len(after) > 3 and (other := find_city(after)) and other.population > 100_000:
        raise ValueError(f'"{entry}" is read as one town. Put several in [ ], and give a region by its code')
    return entry


class FeedSettings(dimmi.Settings):
    feeds: Annotated[
        tuple[Annotated[str, AfterValidator(_checked)], ...],
        BeforeValidator(lambda value: [value] if isinstance(value, str) else value or ["sample"]),
    ] = ("sample",)
    catalogue: Address = "https://raw.githubusercontent.com/MobilityData/gbfs/master/systems.csv"
    citybikes: Address = "https://api.citybik.es/v2/networks"
    silent_minutes: float = Field(60, gt=0)
