"""Each module measures one claim: `python -m benchmarks.NAME` prints Markdown table rows."""
