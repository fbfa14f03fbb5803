"""Every action that the template's nodes name."""

from dimmi_bikes.alerts import set_alerts, watch_rain, watch_station
from dimmi_bikes.conversation.coverage import check_city, look_at_sky
from dimmi_bikes.conversation.facts import describe_bot
from dimmi_bikes.conversation.searches import draw_map, rate_answer, run_search
from dimmi_bikes.conversation.whereabouts import confirm_position, resolve_place
from dimmi_bikes.habits import keep_habit, keep_watch, offer_habit, stop_habits, tell_habit
from dimmi_bikes.services import on_load
from dimmi_bikes.user import forget_place, forget_user, prefer_bike, save_place

__all__ = [
    "check_city",
    "confirm_position",
    "describe_bot",
    "draw_map",
    "forget_place",
    "forget_user",
    "keep_habit",
    "keep_watch",
    "look_at_sky",
    "offer_habit",
    "on_load",
    "prefer_bike",
    "rate_answer",
    "resolve_place",
    "run_search",
    "save_place",
    "set_alerts",
    "stop_habits",
    "tell_habit",
    "watch_rain",
    "watch_station",
]
