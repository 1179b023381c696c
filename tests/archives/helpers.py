"""A project with something of everything, and moving it about."""

import copy
import io
import json
import warnings
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from asgiref.sync import async_to_sync
from django.core.files.uploadedfile import SimpleUploadedFile

from tests.partitions.flows import D1, D2, by, files, flow, redispatch, sql

SALES = f"day,city,amount\n{D1},Oslo,5\n{D2},a/b,20\n{D2},,30\n"
FUNCTION = "def reads(partition):\n    return partition['day']"


def fill(studio):
    """`stale` is outdated, `unbuilt` is not built, and the others are up to date."""
    studio.write("rates.csv", "rate\n2\n")
    studio.apply(flow())
    sales = {"source": {"type": "upload", "files": [studio.upload("sales.csv", SALES)]}}
    text = flow(
        {"variables": {"floor": 1, "huge": 1e22}, "name": "Shop", "timezone": "Europe/Oslo"},
        sales=sales,
        days=sales | by("day"),
        rates=files("rates.csv"),
        priced=sql(
            "select amount * rate as price, [now()] as at from sales, rates", "sales", "rates"
        ),
        cities=redispatch("sales") | by("city"),
        daily=sql("from days", "days", days={"day": {"function": "python", "code": FUNCTION}})
        | by("day"),
        stale=sql("from sales where amount > ${floor}", "sales"),
        unbuilt=sql("from priced", "priced"),
    )
    studio.apply(text)
    studio.build("priced", "stale", "cities", partitions="*")
    studio.build("daily", partitions=f"{D1}/{D2}")
    studio.configure(variables={"floor": 10, "huge": 1e22})
    return studio


def within(studio, key):
    """The same user, in another project."""
    other = copy.copy(studio)
    other.url = lambda path: studio.url(path if path[:1] == "/" else f"/projects/{key}/{path}")
    return other


def states(studio):
    """By id: all that is shown of a node, but for what only its own installation knows."""
    sources = {each["id"] for each in studio.get("flow/")["items"] if each["source"]}
    return {
        key: (
            each["state"],
            each["reason"],
            each["explanation"],
            key in sources or each["rows"],
            (each["version"] or {}).get("created_at"),
        )
        for key, each in studio.get("states/")["states"].items()
    }


def chunks(studio, **query):
    response = studio.client.get(studio.url("archive/"), query)
    assert response.status_code == 200, response.content

    async def read():
        return [chunk async for chunk in response.streaming_content]

    return async_to_sync(read)


def archive(studio, **query):
    return b"".join(chunks(studio, **query)())


def send(studio, data, status=201, **fields):
    file = SimpleUploadedFile("shop.zip", data)
    response = studio.client.post(studio.url("/archives/"), {"file": file, **fields})
    assert response.status_code == status, response.content
    return response.json()


def imported(studio, key, data=True):
    return send(studio, archive(studio, data=data), key=key)


def duplicated(studio, key, data=True):
    return studio.post("duplicate/", {"key": key, "data": data}, 201)


either_way = pytest.mark.parametrize("make", [imported, duplicated])


def notices(made):
    return {each["kind"]: each["names"] for each in made["notices"]}


def unzipped(data):
    with ZipFile(io.BytesIO(data)) as opened:
        return {name: opened.read(name) for name in opened.namelist()}


def zipped(members, *more, method=ZIP_DEFLATED):
    with ZipFile(file := io.BytesIO(), "w", method) as opened, warnings.catch_warnings():
        warnings.simplefilter("ignore")  # About a repeated name.
        for name, content in (*members.items(), *more):
            opened.writestr(name, content)
    return file.getvalue()


def with_json(members, name, edit):
    """`edit` changes a file's value in place. That of JSON Lines is a list."""
    values = [json.loads(line) for line in members[name].splitlines()]
    edit(values if name.endswith("jsonl") else values[0])
    return zipped(members | {name: "".join(f"{json.dumps(each)}\n" for each in values)})
