"""The queues of one worker."""

import asyncio

import dimmi
from dimmi.server import service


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
