"""The hub's configuration. benchmarks/classroom.py runs it in a real JupyterHub."""

import os
import subprocess
from pathlib import Path

from traitlets.config import PyFileConfigLoader

CONFIG = Path(__file__).parent.parent / "hub" / "jupyterhub_config.py"


def test_only_known_accounts_get_in_and_no_password_crosses_a_network():
    config = PyFileConfigLoader(str(CONFIG)).load_config()
    assert config.JupyterHub.authenticator_class == "pam"
    assert "allow_all" not in {**config.Authenticator, **config.PAMAuthenticator}
    assert config.JupyterHub.bind_url.startswith("http://127.0.0.1:")


def test_a_learner_starts_on_a_private_copy_that_keeps_their_work(tmp_path):
    spawner = PyFileConfigLoader(str(CONFIG)).load_config().Spawner
    stand_in = tmp_path / "jupyterhub" / "singleuser.py"
    stand_in.parent.mkdir()
    stand_in.write_text("def main(): print('serving')")
    environment = os.environ | dict.fromkeys(["HOME", "USERPROFILE", "PYTHONPATH"], str(tmp_path))

    assert b"serving" in subprocess.check_output(spawner.cmd, env=environment)
    first = tmp_path / spawner.default_url.removeprefix("/lab/tree/")
    assert first.name.startswith("01_") and first.exists()
    assert os.name == "nt" or first.parent.stat().st_mode & 0o077 == 0

    first.write_text("my work")
    subprocess.check_output(spawner.cmd, env=environment)
    assert first.read_text() == "my work"
