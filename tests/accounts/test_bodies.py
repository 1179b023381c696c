"""Requests as the ASGI server hands them over, piece by piece."""

import asyncio
import errno
import json
import os
import threading

import pytest
from asgiref.sync import async_to_sync
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart

from flowstudio.accounts.models import User, issue_token
from flowstudio.projects.models import find_project
from flowstudio.site.asgi import application
from flowstudio.storage import writers

PIECE = 100_000
CONTENT = bytes(range(256)) * 12_000
FORM = encode_multipart(BOUNDARY, {"file": SimpleUploadedFile("a.bin", CONTENT)})
UPLOADS = "/api/v1/projects/shop/uploads/"


class Exchange:
    def __init__(self, path, body, headers, *, method="POST", leave_at=None, leaving=None):
        self.body, self.taken, self.sent = body, 0, []
        self.leave_at, self.leaving = leave_at, leaving
        pairs = [(k.encode(), v.encode()) for k, v in {"host": "localhost", **headers}.items() if v]
        scope = {"type": "http", "method": method, "path": path, "headers": pairs}
        async_to_sync(application)(scope, self.receive, self.send)

    async def receive(self):
        if self.taken > len(self.body):
            await (asyncio.to_thread(self.leaving.wait) if self.leaving else asyncio.Future())
        elif self.taken != self.leave_at:
            piece = self.body[self.taken : self.taken + PIECE]
            self.taken += PIECE
            more = self.taken <= len(self.body)
            return {"type": "http.request", "body": piece, "more_body": more}
        return {"type": "http.disconnect"}

    async def send(self, message):
        self.sent.append(message)

    @property
    def status(self):
        return self.sent[0]["status"]

    @property
    def answer(self):
        return json.loads(self.sent[1]["body"])


@pytest.fixture
def headers(shop, settings, tmp_path):
    settings.FILE_UPLOAD_TEMP_DIR = tmp_path / "spool"
    _, secret = issue_token(User.objects.get(username="ada"), "test")
    return {
        "authorization": f"Bearer {secret}",
        "content-type": MULTIPART_CONTENT,
        "content-length": str(len(FORM)),
    }


def files_left(settings):
    uploads = find_project("shop").store.root / "uploads"
    return [*settings.FILE_UPLOAD_TEMP_DIR.glob("*"), *uploads.glob("*")]


def test_a_file_of_the_limits_size_is_stored(shop, headers, settings):
    settings.UPLOAD_LIMIT = len(CONTENT)
    assert shop.get("/me/")["upload_limit"] == len(CONTENT)
    upload = Exchange(UPLOADS, FORM, headers).answer["id"]
    [stored] = files_left(settings)
    assert (stored.name, stored.read_bytes()) == (upload, CONTENT)


@pytest.mark.parametrize(
    ("path", "advice"), [(UPLOADS, "gzip"), ("/api/v1/archives/", "unarchive")]
)
def test_a_larger_one_is_refused_unread(headers, settings, path, advice):
    settings.UPLOAD_LIMIT = 10**6
    refused = Exchange(path, FORM, headers)
    assert advice in refused.answer["message"]
    assert (refused.status, refused.taken) == (413, 0)
    assert "has 3.1 MB, and the limit for an upload is 1 MB" in refused.answer["message"]


@pytest.mark.parametrize("path", [UPLOADS, "/sign-in/"])
def test_a_stranger_can_send_little(headers, path):
    stranger = headers | {"authorization": "Bearer guessed"}
    announced = Exchange(path, FORM, stranger)
    unannounced = Exchange(path, FORM, stranger | {"content-length": None})
    assert (announced.status, announced.taken) == (401, 0)
    assert (unannounced.status, unannounced.taken) == (401, 2 * PIECE)


def test_other_bodies_have_a_lower_limit(headers, settings):
    settings.DATA_UPLOAD_MAX_MEMORY_SIZE = 3 * PIECE
    as_json = headers | {"content-type": "application/json", "content-length": None}
    refused = Exchange("/api/v1/projects/", FORM, as_json)
    assert (refused.status, refused.taken) == (413, 4 * PIECE)


def test_a_cancelled_upload_leaves_nothing(headers, settings):
    Exchange(UPLOADS, FORM, headers, leave_at=20 * PIECE)
    assert files_left(settings) == []


def test_a_full_disk_is_named_and_leaves_nothing(headers, settings, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    settings.UPLOAD_LIMIT = 10**18
    huge = Exchange(UPLOADS, FORM, headers | {"content-length": str(10**17)})
    assert ("no room" in huge.answer["message"], huge.taken) == (True, 0)
    monkeypatch.setattr(os, "fsync", full)
    assert "no room" in Exchange(UPLOADS, FORM, headers).answer["message"]
    assert files_left(settings) == []


def test_a_cancelled_download_stops_and_leaves_nothing(headers, monkeypatch):
    def endless(cursor, query, schema, target):
        targets.append(target)
        target.write_text("half")
        leaving.set()
        cursor.execute("SELECT max(hash(range)) FROM range(1_000_000_000_000)").fetchall()

    targets, leaving = [], threading.Event()
    monkeypatch.setitem(writers.WRITERS, "csv", endless)
    path, token = "/api/v1/projects/shop/items/orders/export/", headers["authorization"]
    Exchange(path, b"", {"authorization": token}, method="GET", leaving=leaving)
    assert not targets[0].exists()
