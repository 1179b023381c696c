import pytest

from flowstudio.core.partitions.patterns import pattern_of
from flowstudio.core.partitions.suggestions import suggest_pattern

# The paths, the pattern, and the partition that it gives each path.
CASES = [
    ("2024/03/01/a.csv 2024/03/02/b.csv", "%Y/%M/%D/*.csv", "2024-03-01 2024-03-02"),
    ("sales_2024-03.csv sales_2024-04.csv", "sales_%Y-%M.csv", "2024-03 2024-04"),
    ("2024030113.csv.gz 2024030114.csv.gz", "%Y%M%D%H.csv.gz", "2024-03-01-13 2024-03-01-14"),
    ("a_2023_v1.csv b_2024_v2.csv", "*%Y*.csv", "2023 2024"),
    ("FR/2024.csv IT/2024.csv", "%{folder}/%Y.csv", "2024|FR 2024|IT"),
    ("north.csv south.csv", "%{name}.csv", "north south"),
    ("100%/2024.csv 100%/2025.csv", "100%%/%Y.csv", "2024 2025"),
    (
        "year=2024/month=03/shop=a/0.parquet year=2024/month=04/shop=b/1.parquet",
        "year=%Y/month=%M/shop=%{shop}/*.parquet",
        "2024-03|a 2024-04|b",
    ),
    ("a/x/1.csv b/y/1.csv", "%{folder}/%{folder_}/*.csv", "a|x b|y"),
    ("2024/03/a.csv 2024/04/a.csv README.txt", "%Y/%M/*.csv", "2024-03 2024-04 None"),
]


@pytest.mark.parametrize(("paths", "expected", "partitions"), CASES)
def test_the_pattern_fits_the_paths_that_it_was_guessed_from(paths, expected, partitions):
    text, partitioning = suggest_pattern(paths.split())
    assert text == expected
    pattern = pattern_of(text, partitioning.dimensions)
    assert [str(pattern.partition_of(path)) for path in paths.split()] == partitions.split()


@pytest.mark.parametrize("paths", [[], ["orders.csv"], ["export/12345678.csv"]])
def test_paths_that_tell_nothing_give_no_pattern(paths):
    assert suggest_pattern(paths) is None
