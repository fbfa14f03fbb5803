"""Importing other platforms' exports."""

from functools import partial

import generated_bots
from cases import call, case, command, once
from measure import DIMMI

import dimmi

EXAMPLES = (100, 1000, 10_000), "examples"


def export(platform, size, folder):
    return once(
        folder / f"{platform}{size}", partial(generated_bots.export, platform=platform, examples=size)
    )


def imported(platform, size, folder):
    return command(DIMMI, "import", export(platform, size, folder), "-o", folder / f"{platform}{size}-bot")


for platform in generated_bots.PLATFORMS:
    globals()[platform.lower()] = case(platform, "`dimmi import`", *EXAMPLES)(partial(imported, platform))


def imported_api(platform, size, folder):
    dimmi.import_bot(export(platform, 20, folder), folder / f"{platform}-first")
    return call(partial(dimmi.import_bot, export(platform, size, folder), folder / f"{platform}{size}-api"))


watson_api = case("Watson", "`import_bot()`", *EXAMPLES)(partial(imported_api, "Watson"))
rasa_api = case("Rasa", "`import_bot()`", *EXAMPLES)(partial(imported_api, "Rasa"))
