import asyncio
import json
from contextlib import asynccontextmanager

import pytest
from asgiref.sync import async_to_sync, sync_to_async
from asgiref.testing import ApplicationCommunicator

from flowstudio.jobs import consumers
from flowstudio.jobs.pulses import Pulse
from flowstudio.site.asgi import application
from tests.studio import HOST

PATH = "/api/v1/projects/shop/events/"


@pytest.fixture
def signed_in(shop, settings):
    name = settings.SESSION_COOKIE_NAME
    cookie = f"{name}={shop.client.cookies[name].value}"
    return {"host": HOST, "origin": f"http://{HOST}", "cookie": cookie}


@asynccontextmanager
async def connected(headers, path=PATH):
    """Gives a function for the server's next message."""
    raw = [(key.encode(), value.encode()) for key, value in headers.items()]
    socket = ApplicationCommunicator(
        application, {"type": "websocket", "path": path, "headers": raw}
    )
    await socket.send_input({"type": "websocket.connect"})
    yield lambda: socket.receive_output(60)
    await socket.send_input({"type": "websocket.disconnect", "code": 1000})
    await socket.wait(60)


@async_to_sync
async def accepts(headers, path=PATH):
    async with connected(headers, path) as receive:
        return {"websocket.accept": True, "websocket.close": False}[(await receive())["type"]]


@pytest.mark.parametrize(
    "fault",
    [
        {"cookie": ""},
        {"cookie": "", "authorization": "Bearer fs_unknown"},
        {"origin": "http://elsewhere.invalid"},
        {"origin": "http://localhost:8001"},
        {"origin": "null"},
        {"origin": "http://elsewhere.invalid", "host": "elsewhere.invalid"},
    ],
)
def test_strangers_and_other_origins_are_refused(signed_in, fault):
    assert not accepts(signed_in | fault)


@pytest.mark.parametrize(
    "path", ["/api/v1/projects/nope/events/", "/api/v1/projects/\0/events/", "/"]
)
def test_other_addresses_are_refused(signed_in, path):
    assert not accepts(signed_in, path)


def test_a_session_or_a_token_is_accepted(shop, signed_in):
    secret = shop.post("/tokens/", {"name": "Script"}, 201)["secret"]
    assert accepts(signed_in)
    assert accepts({"host": HOST, "authorization": f"Bearer {secret}"})


def test_an_open_page_hears_of_changes(shop, signed_in):
    @async_to_sync
    async def listen():
        async with connected(signed_in) as receive:
            await receive()
            first = event = json.loads((await receive())["text"])
            await sync_to_async(shop.update)("big", description="Hi")
            while event["type"] == "pulse":
                event = json.loads((await receive())["text"])
            return first, event

    assert listen() == (
        {"type": "pulse", "sequence": 1, "workers_alive": False, "no_worker": []},
        {"type": "flow", "revision": 2, "sequence": 2},
    )


def test_a_pulse_tells_of_missing_events_only_once_none_flow(shop, signed_in, monkeypatch):
    beats = asyncio.Queue()

    async def following(onlooker, seconds):
        return Pulse(sequence=9, workers_alive=await beats.get(), no_worker=[])

    @async_to_sync
    async def listen():
        async with connected(signed_in) as receive:
            for _ in ("accept", "pulse"):
                await receive()
            await sync_to_async(shop.update)("big", description="Hi")
            heard = [await receive()]
            for _ in range(2):
                beats.put_nowait(True)
                heard.append(await receive())
            return [(e["type"], e["sequence"]) for e in (json.loads(m["text"]) for m in heard)]

    monkeypatch.setattr(consumers.pulses, "following", following)
    assert listen() == [("flow", 2), ("pulse", 2), ("pulse", 9)]


@pytest.mark.parametrize("cause", ["sign out", "delete"])
def test_signing_out_or_deleting_the_project_closes_it(shop, signed_in, monkeypatch, cause):
    @async_to_sync
    async def listen():
        async with connected(signed_in) as receive:
            kinds = [(await receive())["type"]]
            await sync_to_async(shop.client.logout if cause == "sign out" else delete)()
            while kinds[-1] != "websocket.close" and len(kinds) < 500:
                kinds.append((await receive())["type"])
            return kinds[0], kinds[-1]

    def delete():
        shop.delete("")

    monkeypatch.setattr(consumers, "_PULSE_SECONDS", 0.01)
    assert listen() == ("websocket.accept", "websocket.close")


@pytest.mark.parametrize("cause", ["removed", "deactivated", "demoted"])
def test_losing_the_role_closes_it_before_later_events(shop, root, signed_in, monkeypatch, cause):
    @async_to_sync
    async def listen():
        async with connected(signed_in) as receive:
            for _ in ("accept", "pulse"):
                await receive()
            await sync_to_async(lose)()
            heard = set()
            while (message := await receive())["type"] != "websocket.close":
                heard.add(json.loads(message["text"])["type"])
            return heard - {"pulse"}

    def lose():
        if cause == "removed":
            root.delete("members/ada/")
            root.update("big", description="Not for Ada")
        else:
            root.patch("/accounts/ada/", {"administrator": False, "active": cause == "demoted"})

    shop.join("viewer")
    if cause == "demoted":
        root.patch("/accounts/ada/", {"administrator": True})
        root.delete("members/ada/")
    # A removal closes it without waiting for a pulse.
    monkeypatch.setattr(consumers, "_PULSE_SECONDS", 3600 if cause == "removed" else 0.01)
    assert listen() == ({"members"} if cause == "removed" else set())
