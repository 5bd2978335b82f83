import json

import pytest

from tests.research.gates.study import on_disk
from tests.sandbox import Repo
from vibe_hooks.cli.main import run


@pytest.fixture
def judge(tmp_path, monkeypatch, capsys):
    """Write the files and run `gates` in this process: a start for each case would take minutes."""
    folder = Repo(tmp_path / "study")
    folder.path.mkdir()
    monkeypatch.chdir(folder.path)

    def judged(files, *gates):
        folder.write(on_disk(files))
        status = run(["gates", *gates, "--format", "json"])
        results = {gate["id"]: gate for gate in json.loads(capsys.readouterr().out)["gates"]}
        assert status == any(gate["status"] == "fail" for gate in results.values())
        return results

    return judged
