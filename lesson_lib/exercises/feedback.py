"""What `check` returns."""

import re
from dataclasses import dataclass
from html import escape
from textwrap import dedent

from lesson_lib.wording import Readable

BLANK = "not attempted yet"


@dataclass(frozen=True, repr=False)
class Feedback(Readable):
    """True only if the function passed. `mistake` is the id of a known mistake, or None."""

    passed: bool
    mistake: str | None
    message: str

    def __bool__(self) -> bool:
        return self.passed

    def __str__(self) -> str:
        return self.message

    def _repr_html_(self) -> str:
        # Only the bar has a colour, so the text suits any theme. The heading says the same.
        heading, *paragraphs = self.message.split("\n\n")
        colour = "#009e73" if self.passed else "#999999" if BLANK in heading else "#e69f00"
        style = f"border-left: 4px solid {colour}; padding: 2px 12px; max-width: 52em"
        return (
            f'<div class="tex2jax_ignore mathjax_ignore" style="{style}">'
            f"<b>{escape(heading)}</b>{''.join(map(_html, paragraphs))}</div>"
        )


def _html(paragraph: str) -> str:
    text = escape(paragraph)
    if text.startswith(" "):
        return f'<pre style="margin: 6px 0 0 1em; white-space: pre-wrap">{dedent(text)}</pre>'
    text = re.sub("`([^`]+)`", r"<code>\1</code>", text)
    return f'<div style="margin-top: 6px">{text}</div>'
