"""Putting a staged session or a slide on screen, in the tab and panel that it names."""

from dataclasses import replace
from typing import TYPE_CHECKING, cast

from chalkstep.engine.contract.presentation import TABLE
from chalkstep.engine.features.explore import DATA_PAGES
from chalkstep.engine.features.prepare.steps import STEPS
from chalkstep.engine.lessons.playing import Staged
from chalkstep.engine.session.experiment import project_of
from chalkstep.engine.session.slide import Slide
from chalkstep.engine.session.snapshot import capture
from chalkstep.gui.tabs import MODULES, TRAIN
from chalkstep.gui.window import Window

if TYPE_CHECKING:
    from chalkstep.gui.tabs.compare.tab import Compare
    from chalkstep.gui.tabs.data.tab import DataTab
    from chalkstep.gui.tabs.evaluate.tab import Evaluate
    from chalkstep.gui.tabs.prepare.tab import Prepare
    from chalkstep.gui.tabs.tune.tab import Tune


def show_staged(window: Window, staged: Staged) -> None:
    """Any work is set aside. Tune and Compare have runs of their own, begun by `at = "end"`."""
    setup, session = staged.setup, staged.session
    panels = session.algorithm.pages_for(session.settings, session.dataset)
    key = next((panel.key for panel in panels if panel.title == setup.panel), "")
    page = "" if key and setup.tab == TRAIN else setup.panel
    if page and setup.tab == TRAIN:  # it names a hand-in table
        key = TABLE.key
    pace = session.algorithm.pace_for(session.settings) if setup.speed is None else setup.speed
    project = project_of(capture(session, pace, waypoints=True), example=session.dataset.name)
    project = replace(project, query=session.query)
    project.model.panel = key
    window.document.present(project, quietly=True)
    _open_page(window, setup.tab, page)
    window.commands[setup.tool].trigger()
    tab = window.workspace
    if setup.tab == "Evaluate":
        cast("Evaluate", tab).inquire(setup.evaluate)
    elif setup.tab == "Tune":
        cast("Tune", tab).side.ask(setup.tune)
    elif setup.tab == "Compare":
        cast("Compare", tab).starts.chosen.emit(setup.panel)
    if setup.at == "end" and (command := {"Tune": "play", "Compare": "end"}.get(setup.tab)):
        window.commands[command].trigger()


def show_slide(window: Window, slide: Slide) -> None:
    """A copy of it, so that nothing done from here on changes the slide."""
    window.hint = ""
    window.commands["quiz"].setChecked(False)
    window.document.show_slide(slide.copy())
    _open_page(window, tab_of(slide), slide.page)


def tab_of(slide: Slide) -> str:
    return slide.tab if slide.tab in MODULES else TRAIN


def page_on_show(window: Window) -> str:
    """What `_open_page` needs, to come back to it."""
    title, tab = window.tabs.tabText(window.tabs.currentIndex()), window.workspace
    if title == "Data":
        return DATA_PAGES[cast("DataTab", tab).main.tabs.currentIndex()]
    if title == "Prepare":
        return cast("Prepare", tab).step
    if title == "Evaluate":
        return cast("Evaluate", tab).pages.chosen.key
    return window.train.table.wanted if title == TRAIN else ""


def _open_page(window: Window, title: str, page: str) -> None:
    window.open_tab(title)
    if title == "Data" and page in DATA_PAGES:
        cast("DataTab", window.workspace).main.tabs.setCurrentIndex(DATA_PAGES.index(page))
    elif title == "Prepare" and page in STEPS:
        cast("Prepare", window.workspace).open_step(page)
    elif title == "Evaluate":
        cast("Evaluate", window.workspace).open_page(page)
    elif title == TRAIN:
        window.train.table.wanted = page
