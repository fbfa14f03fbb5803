"""An action gets a `dimmi.Call` and returns the variables to set. These two use sample data."""

from datetime import date

from dimmi import Call

ORDERS = {"A10234": "is on its way", "B55120": "is being packed"}
SUNDAY = 6


def reserve(call: Call) -> dict[str, str | None]:
    day = date.fromisoformat(call.variables["day"])
    if day < call.now.date():
        return {"ticket": None, "refusal": "that day has passed"}
    if day.weekday() == SUNDAY:
        return {"ticket": None, "refusal": "we are closed on Sundays"}
    # A real booking system should be sent call.key, so that a call repeated after a crash books once.
    return {"ticket": f"R-{call.key[:6].upper()}"}


def find_order(call: Call) -> dict[str, str | None]:
    return {"status": ORDERS.get(call.variables["order"].upper())}
