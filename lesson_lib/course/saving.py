"""What JupyterLab does to a notebook as a learner saves it."""

from typing import Any

PNG = "image/png"
WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


def keep_pictures(model: dict[str, Any], **_: Any) -> None:
    """Save a live picture as its still one, or it would reopen as "model not found".

    Saving the widgets' state instead would copy every uploaded file into the notebook.
    """
    if model.get("type") == "notebook":
        for cell in (model.get("content") or {}).get("cells", []):
            for output in cell.get("outputs", []):
                if PNG in output.get("data", {}):
                    output["data"].pop(WIDGET_VIEW, None)
