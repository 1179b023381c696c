import shutil

from tests.forking import run_forked
from tests.partitions.flows import by, flow, redispatch, sql
from tests.services import Studio


def test_a_project_moves_to_another_home(tmp_path):
    def home(name):
        environment = Studio(tmp_path / name).environment
        return lambda line: run_forked(line.split(), tmp_path, environment)

    here, there = home("here"), home("there")
    text = flow(
        numbers=sql("select n, (n % 2)::varchar as side from range(5) as t(n)"),
        sides=redispatch("numbers") | by("side"),
        total=sql("select sum(n) as total from sides", "sides"),
    )
    (tmp_path / "flow.yaml").write_text(text)
    here("apply flow.yaml")
    here("build shop total")
    assert here("archive shop shop.zip") == "Wrote shop to shop.zip, with data.\n"
    shutil.rmtree(tmp_path / "here")

    assert there("unarchive shop.zip") == "Created shop, with data.\n"
    assert there("build shop total") == "Nothing to build.\n"
    assert there("duplicate shop trial") == "Created trial, with data.\n"
    assert there("export trial total").split() == ["total", "10"]
