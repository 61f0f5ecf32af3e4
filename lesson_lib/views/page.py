"""A scene with its frames drawn in advance, for a page that has no Python behind it."""

import gzip
import json
from base64 import b64encode
from collections.abc import Sequence
from dataclasses import replace
from html import escape
from itertools import product
from math import isqrt
from typing import Any

import numpy as np

from lesson_lib.views.controls import Button, Control, Menu, Slider
from lesson_lib.views.frames import answer, describe, name_of
from lesson_lib.views.scene import Scene, Settings
from lesson_lib.views.script import SCRIPT, STYLE, read

MOST_FRAMES = 300
PLAYER = f"(() => {{\n{SCRIPT}\n{read('recording.js')}\n}})();"  # defines showRecording


def recording(scene: Scene, settings: Settings) -> str:
    """Every frame of one or two live controls, packed as text for `showRecording`."""
    values = _live_values(scene, settings)
    frames, parts = [], dict[str, Any]()
    for chosen in product(*values.values()):
        here = settings | dict(zip(values, chosen, strict=True))
        reply = answer(scene, [here], have=parts)
        (frame,) = reply["frames"]
        if frame["background"] not in parts:
            parts[frame["background"]] = reply["parts"][frame["background"]]
        live = [_fixed(one, values[one.name]) for one in scene.controls(here) if one.name in values]
        controls = describe(live)
        parts[name_of(controls)] = controls
        frames.append(frame | {"controls": name_of(controls), "handles": []})
    frames.sort(key=lambda frame: frame["settings"] != settings)  # a page opens on its first frame
    content = {"frames": frames, "parts": parts, "description": scene.description, "files": []}
    return b64encode(gzip.compress(json.dumps(content).encode(), 6, mtime=0)).decode()


def whole_page(scene: Scene, settings: Settings) -> str:
    """One file that needs nothing else."""
    return f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Gradient descent</title>
<style>body {{ font-family: system-ui, sans-serif; margin: 1rem; }}\n{STYLE}</style>
<main>
<h1>Gradient descent</h1>
<p>{escape(scene.description)} The notebook has the rest of the controls.</p>
<div id="explorer"></div>
</main>
<script>{PLAYER}
showRecording(document.getElementById("explorer"), "{recording(scene, settings)}");
</script>
</html>
"""


def thinned(values: Sequence[Any], most: int) -> list[Any]:
    """At most `most` of the values, evenly spread, with the first and the last."""
    places = np.linspace(0, len(values) - 1, min(most, len(values))).round().astype(int)
    return [values[place] for place in places]


def _live_values(scene: Scene, settings: Settings) -> dict[str, list[Any]]:
    """The controls that stay live, with the values each can take. Frames multiply across them."""
    usable = [c for c in scene.controls(settings) if c.name == "revealed" or type(c) is not Button]
    # After the first control, Reveal matters most; then a switch, which costs the fewest frames.
    usable[1:] = sorted(usable[1:], key=lambda c: (c.name != "revealed", isinstance(c, Slider)))
    live = [c for c in usable if c.name in scene.recorded] or usable[:2]
    values: dict[str, list[Any]] = {
        control.name: list(control.options) if isinstance(control, Menu) else [False, True]
        for control in live
        if not isinstance(control, Slider)
    }
    variants = [settings | {name: value} for name in values for value in values[name]]
    sliders = [control for control in live if isinstance(control, Slider)]
    most = isqrt(MOST_FRAMES) if len(sliders) == 2 else MOST_FRAMES // max(len(variants), 1)
    for slider in sliders:
        versions = [c for v in [settings, *variants] for c in scene.controls(v)]
        marks = [
            m for c in versions if isinstance(c, Slider) and c.name == slider.name for m in c.marks
        ]
        needed = {settings[slider.name], *(mark.value for mark in marks)}
        values[slider.name] = sorted({*thinned(slider.values, most - len(needed)), *needed})
    return values


def _fixed(control: Control, values: list[Any]) -> Control:
    if isinstance(control, Slider):
        return replace(control, values=values, typed=False, ahead=False)
    return control
