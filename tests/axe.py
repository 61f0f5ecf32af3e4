"""Run axe-core, with every rule that it has switched on by default."""

from axe_playwright_python.sync_playwright import Axe


def violations(page, within=None):
    """One line for each element that breaks a rule, in the whole page or `within` a selector."""
    found = Axe().run(page, context=within).response["violations"]
    return [f"{rule['id']}: {node['html'][:200]}" for rule in found for node in rule["nodes"]]
