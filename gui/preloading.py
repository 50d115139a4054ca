"""Modules that are kept out of the launch, and imported in the background soon after it."""

from importlib import import_module

from engine.algorithms import MODULES, algorithm_named
from gui import workspaces

DIALOGS = "gui.export.commands", "gui.importing", "gui.lessons.browser", "gui.lessons.guide"


def preload() -> None:
    """Importing these when a menu, tab or dialog first needs them would stall the window."""
    for name in MODULES:
        algorithm_named(name)
    tabs = (f"{workspaces.__name__}.{module}" for module in workspaces.MODULES.values())
    for module in (*tabs, *DIALOGS):
        import_module(module)
