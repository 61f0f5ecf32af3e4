"""Give a learner their own copy of the lessons, and open it in JupyterLab."""

import os
from collections.abc import Sequence
from pathlib import Path

from lesson_lib.files import write_whole
from lesson_lib.shipped import shipped_folder


def copy_lessons(folder: Path) -> list[Path]:
    """Copy the lessons that `folder` lacks, never over a file, and return all of them in order."""
    originals = sorted(shipped_folder("notebooks").glob("*.ipynb"))
    if not originals:
        raise ValueError("There are no lessons to copy. Make them with: lessons build")
    if folder.is_file():
        raise ValueError(f"{folder} is a file. Name a folder to keep the lessons in.")
    folder.mkdir(parents=True, exist_ok=True)
    for original in originals:
        if not os.path.lexists(folder / original.name):
            write_whole(folder / original.name, original.read_bytes())
    return [folder / original.name for original in originals]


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
