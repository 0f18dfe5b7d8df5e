import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.support.programs import program


@pytest.fixture
def deploy():
    return Path(__file__).parents[2] / "deploy"


@pytest.fixture
def compose(deploy, tmp_path):
    """Gives what Compose makes of its file, with `settings` added to the example .env."""

    def read(**settings):
        shutil.copy(deploy / ".env.example", tmp_path / ".env")
        command = [program("docker-compose"), "-f", deploy / "compose.yaml"]
        command += ["--env-file", tmp_path / ".env", "config", "--format", "json"]
        env = {"PATH": os.environ["PATH"], "HOME": str(tmp_path), **settings}
        done = subprocess.run(command, env=env, capture_output=True, text=True)
        if done.returncode or done.stderr:
            raise ValueError(done.stderr)
        return json.loads(done.stdout)["services"]

    return read
