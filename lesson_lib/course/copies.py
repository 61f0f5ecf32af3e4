"""Put copies in a folder without ever replacing someone's work."""

import os
from pathlib import Path

from lesson_lib.files import write_whole
from lesson_lib.shipped import shipped_folder


def write_if_absent(path: Path, content: bytes) -> None:
    if not os.path.lexists(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        write_whole(path, content)


def copy_lessons(folder: Path) -> list[Path]:
    """Copy the lessons that `folder` lacks, and return all of them in order."""
    originals = sorted(shipped_folder("notebooks").glob("*.ipynb"))
    if not originals:
        raise ValueError("There are no lessons to copy. Make them with: lessons build")
    if folder.is_file():
        raise ValueError(f"{folder} is a file. Name a folder to keep the lessons in.")
    for original in originals:
        write_if_absent(folder / original.name, original.read_bytes())
    return [folder / original.name for original in originals]
