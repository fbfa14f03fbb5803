"""Built-in entities in the shape that Rasa's Duckling extractor gives them."""

from collections.abc import Collection, Iterator, Sequence
from datetime import date, datetime, time, timedelta
from typing import Any
from urllib.parse import urlsplit

from dimmi.turn import Slot

_DIMENSIONS = {"money": "amount-of-money", "phone": "phone-number", "date": "time"}
_SIGNS = {"USD": "$", "GBP": "£", None: "unknown"}
_STEPS = {"second": timedelta(seconds=1), "minute": timedelta(minutes=1), "hour": timedelta(hours=1)}


def dimension_of(entity: str | None) -> str | None:
    return _DIMENSIONS.get(entity or "", entity)


def duckling_entities(
    text: str, found: Sequence[Slot], dimensions: Collection[str], now: datetime
) -> Iterator[dict[str, Any]]:
    wanted = [each for each in found if dimension_of(each.entity) in dimensions]
    dates, times = ([each for each in wanted if each.entity == kind] for kind in ("date", "time"))
    for each in wanted:
        start, end = each.start, each.end
        if each.entity == "date" and any(_is_day_of(each, hour) for hour in times):
            continue
        if each.entity == "time":  # For Duckling, "tomorrow at 8" is one entity.
            days = [day for day in dates if _is_day_of(day, each)]
            start, end = min(one.start for one in (each, *days)), max(one.end for one in (each, *days))
        info = _info(each, now)
        value = info["value"] if "value" in info else {side: info[side]["value"] for side in ("from", "to")}
        yield {
            "start": start,
            "end": end,
            "text": text[start:end],
            "value": value,
            "confidence": 1.0,
            "additional_info": info,
            "entity": dimension_of(each.entity),
            "extractor": "DucklingEntityExtractor",
        }


def _is_day_of(day: Slot, hour: Slot) -> bool:
    return str((hour.details or {}).get("at", "")).startswith(str(day.value))


def _info(found: Slot, now: datetime) -> dict[str, Any]:
    details, plain = found.details or {}, {"value": found.value, "type": "value"}
    match found.entity:
        case "date" | "time" if details:
            info = _period(found, now)
            return {"values": [info], **info}
        case "money":
            return plain | {"unit": _SIGNS.get(currency := details.get("currency"), currency)}
        case "duration" if details:
            amount, unit = details["amount"], details["unit"]
            seconds = {"value": found.value, "unit": "second"}
            return plain | {"value": amount, unit: amount, "unit": unit, "normalized": seconds}
        case "url":
            return plain | {"domain": urlsplit("//" + found.value.rpartition("//")[2]).hostname}
    return plain


def _period(found: Slot, now: datetime) -> dict[str, Any]:
    """An interval of Duckling's ends one grain after the last day or hour that was named."""
    details = found.details or {}
    grain, last = details.get("grain", "day"), details.get("end")
    if found.entity == "date":
        start = datetime.combine(date.fromisoformat(found.value), time(), now.tzinfo)
        is_range = grain == "day" and last not in (None, found.value)
        end = start + (date.fromisoformat(str(last)) - start.date()) + timedelta(days=1) if is_range else None
    else:
        start = datetime.fromisoformat(details["at"])
        end = datetime.combine(start.date(), time.fromisoformat(last), start.tzinfo) if last else None
        end = end and end + timedelta(days=end <= start) + _STEPS.get(grain, timedelta())
        grain = "hour" if grain == "part" else grain

    def at(moment: datetime) -> dict[str, Any]:
        return {"value": moment.isoformat(timespec="milliseconds"), "grain": grain}

    return {"from": at(start), "to": at(end), "type": "interval"} if end else at(start) | {"type": "value"}
