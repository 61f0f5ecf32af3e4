"""Read a lesson's source, and make from it the solved copy and the learner's copy."""

import ast
import re
from collections import Counter
from collections.abc import Sequence
from hashlib import sha256
from pathlib import Path

import jupytext
from nbformat import NotebookNode, from_dict, v4

from lesson_lib.shipped import shipped_folder

SOLUTION = re.compile(
    r"^(?P<indent> +)### BEGIN SOLUTION\n(?P<code>(?:(?!.*### BEGIN).*\n)*?) +### END SOLUTION$",
    re.MULTILINE,
)
MARKER = re.compile(r"#\s*(BEGIN|END)\s+SOLUTION", re.IGNORECASE)
BLANK = "# Write your code in place of the next line.\nraise NotImplementedError"
# The same on every machine, so that a rebuilt lesson differs only where its content does.
METADATA = {
    "kernelspec": {"name": "python3", "display_name": "Python 3 (ipykernel)", "language": "python"},
    "language_info": {"name": "python", "mimetype": "text/x-python", "pygments_lexer": "ipython3"},
}
LAYOUT_KEYS = ["lines_to_next_cell", "lines_to_end_of_cell_marker", "cell_marker"]  # jupytext's


def lesson_sources(names: Sequence[str] = ()) -> list[Path]:
    """The sources in course order: all, or those named, as `3`, `03` or `03_synthetic_data`."""
    sources = sorted((shipped_folder("notebooks") / "source").glob("*.py"))
    chosen = set()
    for name in names:
        stem = Path(name).stem
        found = [s for s in sources if s.stem == stem or s.stem.startswith(f"{stem:0>2}_")]
        if not found:
            known = ", ".join(source.stem for source in sources)
            raise ValueError(f'There is no lesson "{name}". The lessons are: {known}.')
        chosen.update(found)
    return sorted(chosen) if names else sources


def read_source(source: Path) -> NotebookNode:
    """The source as a notebook, with its solutions and their markers."""
    cells = jupytext.reads(source.read_text(encoding="utf-8"), fmt="py:percent").cells
    seen: Counter[str] = Counter()
    for cell in cells:
        blank = _blanked(cell.source)
        if MARKER.search(blank):
            raise ValueError(
                f"{source.name}: a solution goes inside a function, between the lines "
                f"### BEGIN SOLUTION and ### END SOLUTION. Mend this cell:\n{cell.source}"
            )
        # An id made from the text survives edits to other cells, which keeps merges small.
        seen[blank] += 1
        cell.id = sha256(f"{seen[blank]} {blank}".encode()).hexdigest()[:12]
        for key in LAYOUT_KEYS:
            cell.metadata.pop(key, None)
    return v4.new_notebook(cells=cells, metadata=from_dict(METADATA))


def solved_copy(source: Path) -> NotebookNode:
    """The lesson with every exercise done, not yet run."""
    notebook = read_source(source)
    for cell in notebook.cells:
        cell.source = SOLUTION.sub(lambda found: found["code"].rstrip("\n"), cell.source)
    return notebook


def learners_copy(source: Path) -> NotebookNode:
    """The lesson with every exercise blank, not yet run."""
    notebook = read_source(source)
    for cell in notebook.cells:
        cell.source = _blanked(cell.source)
    return notebook


def _blanked(code: str) -> str:
    return SOLUTION.sub(lambda found: re.sub("(?m)^", found["indent"], BLANK), code)


def checked_exercise(cell: NotebookNode) -> str | None:
    """The exercise's name, if the cell holds just `check("name", function)`."""
    if cell.cell_type != "code":
        return None
    try:
        statements = ast.parse(cell.source).body
    except SyntaxError:  # a cell may use IPython's own syntax
        return None
    match statements:
        case [ast.Expr(ast.Call(ast.Name("check"), [ast.Constant(str(name)), *_]))]:
            return name
    return None


def as_assertion(cell: NotebookNode) -> str:
    """The code of a `check` cell, made to raise with the feedback unless the check passes."""
    call = ast.unparse(ast.parse(cell.source))
    return f"feedback = {call}\nassert feedback.passed, feedback.message\ndisplay(feedback)"
