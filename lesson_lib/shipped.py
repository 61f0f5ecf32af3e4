"""Find the notebooks and the data that come with the library."""

from pathlib import Path


def shipped_folder(name: str) -> Path:
    """The folder `notebooks` or `data`: the checkout's if there is one, else the wheel's."""
    package = Path(__file__).resolve().parent
    # An editable install leaves a packaged copy behind, which goes stale.
    if (package.parent / "pyproject.toml").exists() and (package.parent / name).is_dir():
        return package.parent / name
    return package / "_shipped" / name
