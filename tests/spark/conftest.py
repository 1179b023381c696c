"""One local Spark for all these tests. Those marked `every` run only under `make test-spark`."""

from contextlib import closing

import pytest

from tests.services import program
from tests.spark.comparing import MASTER, Comparison

# A short run starts sooner without the JVM's slower compiler.
DEFAULTS = """
spark.sql.shuffle.partitions 1
spark.sql.adaptive.enabled false
spark.driver.extraJavaOptions -XX:TieredStopAtLevel=1 -XX:+UseSerialGC
"""


@pytest.fixture(scope="session")
def java(tmp_path_factory):
    program("java", package="default-jre-headless")
    folder = tmp_path_factory.mktemp("spark-conf")
    (folder / "spark-defaults.conf").write_text(DEFAULTS)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPARK_CONF_DIR", str(folder))
        patch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        yield


@pytest.fixture
def local_spark(java, settings):
    settings.SPARK_URL = MASTER


@pytest.fixture(scope="session")
def both(java, tmp_path_factory):
    with closing(Comparison(tmp_path_factory.mktemp("a store [1] {x}'s"))) as comparison:
        yield comparison
