"""Every action that the template's nodes name."""

from dimmi_bikes.alerts import set_alerts, watch_rain, watch_station
from dimmi_bikes.conversation.coverage import check_city, look_at_sky
from dimmi_bikes.conversation.facts import describe_bot
from dimmi_bikes.conversation.searches import draw_map, rate_answer, run_search
from dimmi_bikes.conversation.whereabouts import confirm_position, resolve_place
from dimmi_bikes.habits import keep_habit, offer_habit, stop_habits, tell_habit
from dimmi_bikes.recommender.asking import (
    clear_interests,
    next_question,
    note_agreement,
    note_answer,
    note_interests,
    offer_upload,
)
from dimmi_bikes.recommender.suggesting import (
    note_click,
    rate_suggestion,
    suggest_on_request,
    suggest_on_trip,
    switch_suggestions,
)
from dimmi_bikes.services import on_load
from dimmi_bikes.user import forget_place, forget_user, prefer_bike, save_place

__all__ = [
    "check_city",
    "clear_interests",
    "confirm_position",
    "describe_bot",
    "draw_map",
    "forget_place",
    "forget_user",
    "keep_habit",
    "look_at_sky",
    "next_question",
    "note_agreement",
    "note_answer",
    "note_click",
    "note_interests",
    "offer_habit",
    "offer_upload",
    "on_load",
    "prefer_bike",
    "rate_answer",
    "rate_suggestion",
    "resolve_place",
    "run_search",
    "save_place",
    "set_alerts",
    "stop_habits",
    "suggest_on_request",
    "suggest_on_trip",
    "switch_suggestions",
    "tell_habit",
    "watch_rain",
    "watch_station",
]
