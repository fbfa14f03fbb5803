"""The queues and limits of one worker."""

import asyncio

import httpx
import pytest

import dimmi
from dimmi.server import bodies, service
from dimmi.server.app import create_app
from dimmi.server.settings import Settings


def test_a_worker_keeps_the_order_of_arrival_and_refuses_what_is_past_its_limits(write_bot, monkeypatch):
    monkeypatch.setattr(service, "MAX_QUEUED", 3)
    monkeypatch.setattr(service, "MAX_TURNS", 2)
    worker = service.Service(dimmi.Runtime(write_bot("dialog: [{say: Yes.}]")))

    async def burst(conversations):
        messages = [dimmi.Message(conversation=name, text="a") for name in conversations]
        sent = (worker.send("bot", message, channel="api") for message in messages)
        answers = await asyncio.gather(*sent, return_exceptions=True)
        return [each.status_code if isinstance(each, Exception) else each.turn.number for each in answers]

    async def bursts():
        async with worker.running():
            return [await burst("aaaabc"), await burst("ac")]

    assert asyncio.run(bursts()) == [[1, 2, 3, 429, 1, 503], [4, 1]]


@pytest.mark.parametrize("path", ["/api/bots/bot/messages", "/channels/bot/telegram", "/identity/token"])
def test_a_body_that_never_ends_is_refused(write_bot, monkeypatch, path):
    monkeypatch.setattr(bodies, "BODY_SECONDS", 0.01)
    monkeypatch.setenv("THE_BOT", "4242:token-of-the-bot")
    channels = "bot: {telegram: {token: '${THE_BOT}', api: 'http://127.0.0.1:1'}}"
    folder = write_bot("dialog: [{say: Yes.}]", {"channels.txt": channels})

    async def endless():
        yield b"{"
        await asyncio.Event().wait()

    async def post(app):
        async with httpx.AsyncClient(transport=httpx.ASGITransport(app)) as client, asyncio.timeout(30):
            return await client.post(f"http://127.0.0.1{path}", content=endless())

    with dimmi.Runtime(folder) as runtime:
        app = create_app(service.Service(runtime, Settings(channels=folder / "channels.txt")))
        assert asyncio.run(post(app)).status_code == 408
