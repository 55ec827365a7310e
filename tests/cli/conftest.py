import subprocess
import sys

import pytest

from tests.support.papers import write_papers

LAUNCH = (
    "from tests.support.loopback import allow_only_loopback; allow_only_loopback(); "
    "from bot.cli import main; main()"
)


@pytest.fixture
def paperday(tmp_path, monkeypatch, pytestconfig):
    """Runs the real command in a process of its own, and checks its exit code."""
    write_papers(tmp_path / "papers" / "a.jsonl")
    monkeypatch.setenv("PYTHONPATH", str(pytestconfig.rootpath))

    def run(*arguments, code=0, **options):
        command = [sys.executable, "-c", LAUNCH, *map(str, arguments)]
        done = subprocess.run(command, capture_output=True, encoding="utf-8", **options)
        assert done.returncode == code, done.stderr
        assert "Traceback" not in done.stderr
        return done

    return run
