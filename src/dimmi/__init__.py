"""Build, run and improve task chatbots on a CPU."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from dimmi.analytics import Bot2Vec as Bot2Vec
    from dimmi.analytics import analyze as analyze
    from dimmi.analytics import embed_bots as embed_bots
    from dimmi.authoring.checking import check as check
    from dimmi.authoring.graphing import draw as draw
    from dimmi.authoring.replaying import replay as replay
    from dimmi.authoring.testing import run_tests as run_tests
    from dimmi.bot.json_schema import json_schema as json_schema
    from dimmi.bot.json_schema import link_schemas as link_schemas
    from dimmi.bot.loading import read_bot as read_bot
    from dimmi.bot.settings import Settings as Settings
    from dimmi.dialogue.results import Later as Later
    from dimmi.dialogue.results import Record as Record
    from dimmi.dialogue.results import Result as Result
    from dimmi.dialogue.results import Said as Said
    from dimmi.dialogue.state import Message as Message
    from dimmi.errors import DimmiError as DimmiError
    from dimmi.evaluation import Evaluation as Evaluation
    from dimmi.evaluation import evaluate as evaluate
    from dimmi.files import cache_folder as cache_folder
    from dimmi.importers.importing import Imported as Imported
    from dimmi.importers.importing import import_bot as import_bot
    from dimmi.logs.layout import Layout as Layout
    from dimmi.nlu.data import Context as Context
    from dimmi.nlu.data import Example as Example
    from dimmi.nlu.data import Understanding as Understanding
    from dimmi.nlu.model import Model as Model
    from dimmi.runtime.actions import Call as Call
    from dimmi.runtime.actions import repeatable as repeatable
    from dimmi.runtime.runtime import Answer as Answer
    from dimmi.runtime.runtime import Runtime as Runtime
    from dimmi.server.link.gateway import gateway as gateway
    from dimmi.server.serving import serve as serve
    from dimmi.simulation.simulating import simulate as simulate
    from dimmi.store.erasing import forget as forget
    from dimmi.store.log import export as export
    from dimmi.studio.opening import open_studio as open_studio
    from dimmi.teaching.lessons import Sentence as Sentence
    from dimmi.teaching.teacher import Teacher as Teacher
    from dimmi.templates import init as init
    from dimmi.training import load as load
    from dimmi.training import train as train
    from dimmi.turn import Button as Button
    from dimmi.turn import Location as Location
    from dimmi.turn import Reply as Reply
    from dimmi.turn import Turn as Turn
else:
    # Each name is imported on first use, so that a program pays only for what it uses.
    _HOMES = {
        "analytics": ["Bot2Vec", "analyze", "embed_bots"],
        "authoring.checking": ["check"],
        "authoring.graphing": ["draw"],
        "authoring.replaying": ["replay"],
        "authoring.testing": ["run_tests"],
        "bot.json_schema": ["json_schema", "link_schemas"],
        "bot.loading": ["read_bot"],
        "bot.settings": ["Settings"],
        "dialogue.results": ["Later", "Record", "Result", "Said"],
        "dialogue.state": ["Message"],
        "errors": ["DimmiError"],
        "evaluation": ["Evaluation", "evaluate"],
        "files": ["cache_folder"],
        "importers.importing": ["Imported", "import_bot"],
        "logs.layout": ["Layout"],
        "nlu.data": ["Context", "Example", "Understanding"],
        "nlu.model": ["Model"],
        "runtime.actions": ["Call", "repeatable"],
        "runtime.runtime": ["Answer", "Runtime"],
        "server.link.gateway": ["gateway"],
        "server.serving": ["serve"],
        "store.erasing": ["forget"],
        "simulation.simulating": ["simulate"],
        "store.log": ["export"],
        "studio.opening": ["open_studio"],
        "teaching.lessons": ["Sentence"],
        "teaching.teacher": ["Teacher"],
        "templates": ["init"],
        "training": ["load", "train"],
        "turn": ["Button", "Location", "Reply", "Turn"],
    }
    __all__ = sorted(name for names in _HOMES.values() for name in names)

    def __getattr__(name: str) -> object:
        for home, names in _HOMES.items():
            if name in names:
                return getattr(import_module(f"dimmi.{home}"), name)
        raise AttributeError(f"module 'dimmi' has no attribute {name!r}")


__version__ = "0.1.0"
