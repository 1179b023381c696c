"""Activities use a cursor one after the other, and flush beside their work."""

import errno
import os

from tests.studio import outcomes, sql_flow


def test_a_seed_does_not_reach_the_next_recipe(studio):
    studio.apply(
        sql_flow(
            seeded="select 1 as n where SetSeed(0.5) is null",
            drawn=("select random() as n from seeded", "seeded"),
        )
    )
    draws = []
    for _ in range(2):
        studio.build("drawn", mode="upstream-all")
        draws.append(studio.rows("drawn"))
    assert draws[0] != draws[1]


def test_a_run_goes_by_the_time_zone_of_its_own_job(studio):
    studio.apply(sql_flow(hour="select hour('2024-01-01 00:00:00+00'::timestamptz) as n"))
    for timezone, hour in (("Asia/Tokyo", "9"), ("UTC", "0"), ("Europe/Oslo", "1")):
        studio.configure(timezone=timezone)
        studio.build("hour")
        assert studio.rows("hour") == [[hour]]


def test_what_cannot_be_flushed_is_not_published(studio, monkeypatch):
    def fail(descriptor):
        raise OSError(errno.EIO, "Input/output error")

    studio.apply(sql_flow(one="select 1 as n"))
    monkeypatch.setattr(os, "fsync", fail)
    job = studio.build("one", ending="failed")
    assert "Cannot use the store" in outcomes(job, "message")["one"]
    assert (studio.get("items/one/versions/")["total"], studio.stray_files()) == (0, set())
