import io
import json
import textwrap
import zipfile

import pytest
from asgiref.sync import async_to_sync
from django.core.files.uploadedfile import SimpleUploadedFile

from tests.studio import ORDERS

IMPORTS = "from flowstudio.sdk import inputs, outputs, partition, variables\n"
DAILY = {"partitioning": {"dimensions": [{"name": "day", "period": "day"}]}}
BY_CITY = {"partitioning": {"dimensions": [{"name": "city"}]}}


def python(code, inputs, outputs):
    settings = {"code": IMPORTS + textwrap.dedent(code).lstrip("\n")}
    return {"type": "python", "inputs": inputs, "outputs": outputs, "settings": settings}


def export(inputs=("orders",), output="out", **settings):
    return {"type": "export", "inputs": inputs, "outputs": [output], "settings": settings}


def apply(studio, folders=(), datasets=(), variables=(), **recipes):
    """It has the source orders and the folders inbox and out, besides those that are given."""
    orders = {"source": {"type": "files", "path": "orders.csv"}}
    file = {
        "format": 1,
        "key": "shop",
        "variables": dict(variables),
        "datasets": {"orders": orders, **dict(datasets)},
        "folders": {"inbox": None, "out": None, **dict(folders)},
        "recipes": recipes,
    }
    studio.apply(json.dumps(file))


@pytest.fixture
def shop(studio):
    studio.write("orders.csv", ORDERS)
    apply(studio)
    return studio


def uploaded(studio, files):
    def upload(data):
        file = SimpleUploadedFile("file", data.encode() if isinstance(data, str) else data)
        return studio.client.post(studio.url("uploads/"), {"file": file}).json()["id"]

    return [{"path": path, "upload": upload(data)} for path, data in files.items()]


def edit(studio, put=(), folder="inbox", status=200, **more):
    return studio.post(
        f"items/{folder}/files/", {"put": uploaded(studio, dict(put)), **more}, status
    )


def fetch(studio, route, **query):
    response = studio.client.get(studio.url(route), query)
    assert response.status_code == 200, response.content

    async def read():
        return b"".join([chunk async for chunk in response.streaming_content])

    return async_to_sync(read)(), response


def unzipped(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def held(studio, folder="inbox", **query):
    return unzipped(fetch(studio, f"items/{folder}/files/zip/", **query)[0])


def stored(studio, folder):
    return {*(studio.project.store.versions / studio.id(folder)).glob("*")}
