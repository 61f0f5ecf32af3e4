"""Give a learner their own copy of the lessons, and open it in JupyterLab."""

import os
from collections.abc import Sequence
from pathlib import Path

from lesson_lib.course.copies import copy_lessons


def jupyter_environment() -> dict[str, str]:
    """Variables that keep JupyterLab on loopback and offline, with this Python as its kernel."""
    settings = [str(Path(__file__).parent / "jupyter_settings"), os.getenv("JUPYTER_CONFIG_PATH")]
    return {
        "JUPYTER_CONFIG_PATH": os.pathsep.join(filter(None, settings)),
        "JUPYTER_PREFER_ENV_PATH": "1",
    }


def open_lessons(folder: Path, jupyter_options: Sequence[str] = ()) -> None:
    """Serve the learner's lessons until they stop JupyterLab."""
    from jupyterlab.labapp import LabApp

    first = copy_lessons(folder)[0]
    print(f"Your lessons are in {folder.resolve()}")
    print("If no browser opens, use the address below. To stop, press Ctrl+C twice.", flush=True)
    os.environ.update(jupyter_environment())
    os.chdir(folder)
    LabApp.launch_instance(
        ["--ServerApp.root_dir=.", f"--LabApp.default_url=/lab/tree/{first.name}", *jupyter_options]
    )
