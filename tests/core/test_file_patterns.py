import pytest
from pydantic import ValidationError

from flowstudio.core.nodes import Item
from flowstudio.core.partitions.patterns import pattern_of
from tests.core.world import dimensions_of


@pytest.mark.parametrize(
    ("pattern", "dimensions", "path", "partition"),
    [
        ("%Y/%M/%D/*.csv", "day", "2024/02/29/a.csv", "2024-02-29"),
        ("%Y/%M/%D/*.csv", "month", "2024/02/29/a.csv", "2024-02"),
        ("%Y/%M/%D/*.csv", "month", "2023/02/29/a.csv", None),
        ("%Y/%M/%D/*.csv", "day", "2024/2/29/a.csv", None),
        ("%Y/%M/%D/*.csv", "day", "2024/02/29/old/a.csv", None),
        ("%Y/%M/%D/*.csv", "day", "2024/02/29/a.csv.bak", None),
        ("%D.%M.%Y %Hh.csv", "hour", "01.02.2024 23h.csv", "2024-02-01-23"),
        ("%Y/%Y%M.csv", "month", "2024/202402.csv", "2024-02"),
        ("%Y/%Y%M.csv", "month", "2023/202402.csv", None),
        ("day=%{day}/*", "day", "day=2024-02-29/part-0", "2024-02-29"),
        ("%{shop}_%Y.csv", "year shop", "a_b|c_2024.csv", "2024|a_b\\|c"),
        ("100%%/(%{shop}).csv", "shop", "100%/(%Y).csv", "%Y"),
        ("%{shop}.csv", "shop", "a\nb.csv", "a\nb"),
        ("%{shop}.csv", "shop", "a_csv", None),
    ],
)
def test_which_partition_a_path_belongs_to(pattern, dimensions, path, partition):
    assert pattern_of(pattern, dimensions_of(*dimensions.split())).partition_of(path) == partition


@pytest.mark.parametrize(
    ("source", "dimensions", "words"),
    [
        ({"pattern": "%Y/*.csv"}, "", "needs a partitioning"),
        ({"pattern": "%Y/*.csv"}, "day", "needs %M and %D for day"),
        ({"pattern": "%Y/%m.csv"}, "month", "the pattern has %m"),
        ({"pattern": "%Y/%D.csv"}, "year", "leaves out a part of the date"),
        ({"pattern": "%{shpo}.csv"}, "shop", "Did you mean"),
        ({"pattern": "../%Y.csv"}, "year", "should name files below the path"),
        ({"pattern": "%{shop}*.csv"}, "shop", "does not tell where %{shop} ends and * starts"),
        ({"pattern": "%{a}%{b}.csv"}, "a b", "does not tell where %{a} ends"),
        ({"pattern": "%Y/*", "marker": "/%Y/%M/_OK"}, "year", "the marker has %M"),
        ({"marker": "/%Y/_OK"}, "year", "only a source with a pattern fills in"),
    ],
)
def test_a_pattern_that_cannot_tell_the_partitions_is_refused(source, dimensions, words):
    given = dimensions and {"dimensions": dimensions_of(*dimensions.split())}
    source = {"type": "files", "path": "/data", **source}
    with pytest.raises(ValidationError) as refusal:
        Item(kind="dataset", id="a", name="a", source=source, partitioning=given or None)
    assert words in str(refusal.value)


def test_a_value_cannot_lead_a_marker_into_another_folder():
    pattern = pattern_of("x%{shop}.csv", dimensions_of("shop"))
    assert pattern.filled("/data/%{shop}/100%%", "%{shop}") == "/data/%{shop}/100%"
    assert pattern.filled("/data/%{shop}/_OK", "..") is None
