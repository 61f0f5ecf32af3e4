"""The browser's side of the explorer, gathered from its files."""

from pathlib import Path

FOLDER = Path(__file__).parent / "browser"


def read(*names: str) -> str:
    return "\n".join((FOLDER / name).read_text(encoding="utf-8") for name in names)


SCRIPT = read("elements.js", "frames.js", "controls.js", "picture.js", "explorer.js")
STYLE = read("explorer.css")
