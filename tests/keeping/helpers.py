from datetime import timedelta

from django.db.models import F

from flowstudio.retention.cleaning import clean_up
from tests.studio import ORDERS

NOTHING = {"version_days": 0, "version_count": 0, "keep_models": False, "keep_handmade": False}


def retain(studio, status=200, **rules):
    return studio.patch("retention/", rules, status)


def clean(**options):
    tally = clean_up(**{"at_once": True} | options)
    assert not tally.errors
    return tally


def age(rows, field, days):
    rows.update(**{field: F(field) - timedelta(days=days)})


def rebuild(shop, amount, target="copy"):
    shop.write("orders.csv", f"{ORDERS}4,Bern,{amount}\n")
    return shop.build(target)


def versions(studio, item):
    """By number, oldest first."""
    return {e["number"]: e for e in reversed(studio.get(f"items/{item}/versions/")["versions"])}


def lost_files(project):
    listed = (project.store.versions / file for e in project.versions.all() for file in e.files)
    return [path for path in listed if not path.exists()]
