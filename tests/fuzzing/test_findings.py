"""A plain test for each kind of fault that a search has found."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile


@pytest.mark.parametrize(
    ("method", "path", "data"),
    [
        ("get", "jobs/", {"limit": ["1"] * 1001}),
        ("post", "uploads/", {"name": ["a"] * 1001}),
        ("post", "uploads/", {"file": [SimpleUploadedFile("a.csv", b"n")] * 101}),
    ],
)
def test_too_many_fields_are_refused_in_json(shop, method, path, data):
    response = getattr(shop.client, method)(shop.url(path), data)
    assert (response.status_code, response.json()["code"]) == (400, "refused")


def test_the_description_says_which_parameters_are_required(studio):
    paths = studio.get("/openapi.json")["paths"]
    given = paths["/api/v1/projects/{key}/items/{item}/files/content/"]["get"]["parameters"]
    assert {each["name"] for each in given if each.get("required")} == {"key", "item", "path"}
