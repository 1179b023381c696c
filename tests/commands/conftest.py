from typing import NamedTuple

import pytest
from django.core.management import get_commands, load_command_class


class Result(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def run(shop, capsys, monkeypatch):
    """From the arguments on as on the command line, but in this process."""

    def run(line):
        verb, *arguments = line.split()
        status = 0
        try:
            command = load_command_class(get_commands()[verb], verb)
            command.run_from_argv(["flowstudio", verb, *arguments])
        except SystemExit as end:
            status = end.code
        return Result(status, *capsys.readouterr())

    monkeypatch.chdir(shop.folder)
    return run
