"""What the window adds to a saved experiment: the tab, the panel, the camera and tabs' extras."""

from copy import deepcopy
from dataclasses import astuple
from typing import TYPE_CHECKING, Any

from engine.errors import InputError
from engine.saving.recipe import Screen
from engine.scene.geometry import Rect
from gui import workspaces

if TYPE_CHECKING:
    from gui.window import Window

SMALLEST, LARGEST = 1e-200, 1e200  # a camera's sides, beyond which pixels cannot be worked out


def screen_of(window: "Window", unread: dict[str, Any]) -> Screen:
    """`unread` are extras from the opened file that no tab took, and are passed on."""
    # Copied, as they are written on another thread.
    extras = {title: deepcopy(tab.saved()) for title, tab in window.opened.items()}
    camera = window.canvas.camera
    return Screen(
        tab=window.tabs.tabText(window.tabs.currentIndex()),
        panel=window.train.model.view.panel.key,
        camera=astuple(camera) if camera else None,
        extras=unread | {title: saved for title, saved in extras.items() if saved is not None},
    )


def show_screen(window: "Window", screen: Screen) -> tuple[dict[str, Any], list[str]]:
    """Returns the extras that no tab took, and why."""
    unread, complaints = dict(screen.extras), []
    for title in (t for t in workspaces.MODULES if t in window.opened or t in screen.extras):
        tab = window.tab(title)
        try:
            tab.restore(screen.extras.get(title))
            unread.pop(title, None)
        except (InputError, ValueError, TypeError, LookupError, AttributeError) as error:
            tab.restore(None)
            cause = f" {error}" if isinstance(error, InputError) else ""
            complaints.append(f"What was saved in the {title} tab cannot be shown.{cause}")
    now, model = window.controller, window.train.model
    panels = now.algorithm.panels_for(now.settings, now.dataset)
    keys = [panel.key for panel in panels]
    model.show_panels(panels)
    model.tabs.setCurrentIndex(keys.index(screen.panel) if screen.panel in keys else 0)
    window.open_tab(screen.tab if screen.tab in workspaces.MODULES else workspaces.TRAIN)
    if screen.camera:
        camera = Rect(*screen.camera)
        if all(SMALLEST < side < LARGEST for side in (camera.width, abs(camera.height))):
            window.canvas.look_at(camera)
    return unread, complaints
