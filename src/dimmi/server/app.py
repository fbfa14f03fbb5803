"""The routes and loops that make up `dimmi serve`."""

from fastapi import FastAPI

from dimmi.server import admin, answering, api, attachments, reference, uploads
from dimmi.server.base import base_app
from dimmi.server.old_clients import rasa, watson
from dimmi.server.service import Service

PARTS = (api, admin, answering, attachments, uploads, rasa, watson, reference)
"""Modules with `install(app, service)`."""


def create_app(service: Service) -> FastAPI:
    app = base_app(service)
    for part in PARTS:
        part.install(app, service)
    return app
