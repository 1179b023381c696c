import traceback
from dataclasses import replace

import pytest

from flowstudio.administration.own_data import own_paths
from flowstudio.core.errors import DataError, Interrupted
from flowstudio.engines.control import time_limit
from flowstudio.storage.databases.connecting import Address, canceller, connected
from flowstudio.storage.databases.drivers import IDENTITY


def run(address, *statements, writing=False):
    """On the driver's own cursor."""
    with connected(address, writing=writing) as connection:
        cursor = connection.connection.driver_connection.cursor()
        for statement in statements:
            cursor.execute(statement)
        return cursor.fetchall() if cursor.description else None


def test_writing_is_one_transaction_and_must_be_allowed(database):
    address = database.register(allow_writes=True)
    run(address, "create table t (n int)", "insert into t values (1)", writing=True)
    with pytest.raises(DataError, match=r"warehouse: .*nothing"):
        run(address, "drop table t", "select * from nothing_here", writing=True)
    with pytest.raises(DataError, match="is for reading"):
        run(replace(address, allow_writes=False), "drop table t", writing=True)
    assert run(address, "select * from t") == [(1,)]


def test_reading_postgres_cannot_write(postgres):
    postgres.run("create table t as select 1 as n")
    address = postgres.register(allow_writes=True)
    for statements in (
        ["delete from t"],
        ["set transaction read write", "delete from t"],
        ["commit", "delete from t"],
        ["commit; begin read write; delete from t; commit"],
    ):
        with pytest.raises(DataError):
            run(address, *statements)

    def copy(statement):
        with connected(address) as connection:
            cursor = connection.connection.driver_connection.cursor()
            with cursor.copy(statement) as rows:
                return b"".join(rows)

    with pytest.raises(DataError, match="multiple commands"):
        copy("copy t to stdout; commit; begin read write; delete from t; commit")
    assert copy("copy t to stdout") == b"1\n"


def test_reading_sqlite_cannot_write_or_reach_other_files(sqlite, tmp_path):
    sqlite.run("create table t as select 1 as n")
    address, other = sqlite.register(allow_writes=True), tmp_path / "other.db"
    for statement in (
        *("delete from t", "create temp table u (n)", "pragma query_only = off"),
        *(f"attach '{other}' as o", f"vacuum into '{other}'", "select load_extension('x')"),
    ):
        with pytest.raises(DataError, match=r"readonly|authoriz"):
            run(address, "commit", statement)
    with pytest.raises(DataError, match="There is no file"):
        run(Address("other", f"sqlite:///{other}"), "select 1")
    assert not other.exists()
    assert run(address, "select name from pragma_table_info('t')") == [("n",)]


def test_a_statement_can_be_stopped(database):
    endless = "with recursive r(n) as (select 1 union all select n from r) select count(*) from r"
    with (
        pytest.raises(Interrupted),
        connected(database.register()) as connection,
        time_limit(0.05) as control,
        control.interrupting(canceller(connection)),
    ):
        connection.exec_driver_sql(endless).all()


def test_the_studios_own_data_cannot_be_opened(sqlite, postgres, settings):
    address = sqlite.register(allow_writes=True)
    assert address.own_paths == own_paths()
    sqlite.path.unlink()
    sqlite.path.symlink_to(settings.HOME / "any.db")
    with pytest.raises(DataError, match="own data"):
        run(address, "select 1", writing=True)
    own = replace(postgres.register("own"), own_database=postgres.run(IDENTITY)[0][0])
    with pytest.raises(DataError, match="own data"):
        run(own, "select 1")


def test_no_error_has_the_password(postgres):
    address = postgres.register()
    with pytest.raises(DataError, match="password authentication failed"):
        run(replace(address, password="wrong"), "select 1")
    with pytest.raises(DataError, match=r"\*\*\*") as caught:
        run(address, f"select '{postgres.password}'::int")
    assert postgres.password not in "".join(traceback.format_exception(caught.value))
    assert postgres.password not in repr(address)


def test_errors_leave_out_the_drivers_own_terms(postgres):
    address = postgres.register()
    with pytest.raises(DataError, match="failed: the database asks for a password"):
        run(replace(address, password=""), "select 1")
    with pytest.raises(DataError, match=r"LINE 1: select nothing_here$"):
        run(address, "select nothing_here")
    with pytest.raises(DataError, match=r'type date: "2024-03"$'), connected(address) as connection:
        connection.exec_driver_sql("select current_date = %s", ("2024-03",))


def test_a_lost_connection_is_a_data_error(postgres, caplog):
    with pytest.raises(DataError, match="terminating connection"):
        run(postgres.register(), "select pg_terminate_backend(pg_backend_pid())")
    assert not caplog.records


@pytest.mark.parametrize(
    ("scheme", "advice"), [("mssql+pymssql", "pip install pymssql"), ("nosuch", "dialect")]
)
def test_a_missing_driver_says_what_to_install(postgres, scheme, advice):
    with pytest.raises(DataError, match=advice):
        run(Address("other", f"{scheme}://u@127.0.0.1:{postgres.port}/d"), "select 1")


def test_only_a_test_tells_the_server_and_the_user(postgres):
    def said(address):
        with pytest.raises(DataError, match="authentication failed") as caught:
            run(address, "select 1")
        return [each in caught.value.message for each in ("127.0.0.1", postgres.user)]

    wrong = replace(postgres.register(), password="wrong")
    assert (said(wrong), said(replace(wrong, frank=True))) == ([False] * 2, [True] * 2)
