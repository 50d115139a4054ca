"""Colours, type and spacing, for widgets and pictures alike."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QPalette
from PySide6.QtWidgets import QApplication, QToolTip

from chalkstep.engine.scene.marks import Ink
from chalkstep.gui.base.restyling import restyle

ASSETS = Path(__file__).resolve().parents[2] / "assets"
GAP = 4  # all spacing is a multiple of this
TEXT_SIZE = 13

# Okabe and Ito's colour-blind-safe set comes first. Each class has a shape as well.
CLASS_COLOUR_NAMES = ("orange", "blue", "green", "pink", "sky", "red", "yellow", "grey", "brown")
_MORE_CLASSES = (
    "#8c6d31",
    "#7b4fb5",
    "#17a2b8",
    "#8fae1b",
    "#e0529c",
    "#5a6fd6",
    "#b5651d",
    "#3b8b7a",
)


@dataclass(frozen=True)
class Theme:
    """Named colours. Most names are also inks that a scene may ask for."""

    dark: bool
    window: str
    paper: str
    text: str
    muted: str
    faint: str
    grid: str
    accent: str
    tint: str  # behind what is chosen
    warning: str
    alert: str  # behind a warning
    classes: tuple[str, ...]


LIGHT = Theme(
    dark=False,
    window="#f3f4f6",
    paper="#ffffff",
    text="#1f2430",
    muted="#667085",
    faint="#d3d7df",
    grid="#eef0f3",
    accent="#6141d9",
    tint="#ebe6fd",
    warning="#c4321c",
    alert="#fff1e5",
    classes=(
        *("#e69f00", "#0072b2", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#d9c90f", "#4b5160"),
        *_MORE_CLASSES,
    ),
)
DARK = Theme(
    dark=True,
    window="#16181d",
    paper="#20232b",
    text="#e8eaf0",
    muted="#9aa3b5",
    faint="#414755",
    grid="#2a2e38",
    accent="#ab98ff",
    tint="#373059",
    warning="#ff8672",
    alert="#43302a",
    classes=(
        *("#e69f00", "#2f8fdb", "#12b386", "#d987b5", "#8fd3fa", "#e8702a", "#f0e442", "#b9bfcc"),
        *_MORE_CLASSES,
    ),
)

# The style sheet names its colours by these roles of the palette, so both themes share one sheet.
_ROLES = {
    "window": "window",
    "paper": "base",
    "text": "tooltip-text",
    "muted": "placeholder-text",
    "faint": "mid",
    "grid": "alternate-base",
    "accent": "link",
    "tint": "midlight",
    "warning": "bright-text",
    "alert": "link-visited",
}
_STYLE = """
QToolTip {{ color: {text}; background: {paper}; border: 1px solid {faint}; padding: 4px; }}
QFrame#card {{ background: {paper}; border-radius: 8px; }}
QFrame#popup {{ background: {paper}; border: 1px solid {faint}; }}
QFrame#banner {{ background: {tint}; border: 1px solid {accent}; border-radius: 8px; }}
QFrame#banner[trouble="true"] {{ background: {alert}; border-color: {warning}; }}
QFrame#banner QLabel, QFrame#banner QPushButton {{ font-size: 12px; }}
QFrame#banner QPushButton {{ padding: 3px 8px; }}
QLabel#muted {{ color: {muted}; font-size: 12px; }}
QLabel#error {{ color: {warning}; font-size: 12px; }}
QLabel#heading {{ font-weight: 600; }}
QLabel#pill {{ background: {text}; color: {paper}; border-radius: 12px; padding: 5px 12px; }}
QToolButton {{ border: 1px solid transparent; border-radius: 6px; padding: 4px; }}
QToolButton:hover {{ background: {grid}; border-color: {faint}; }}
QToolButton:checked {{ background: {tint}; border-color: {accent}; }}
QFileDialog QToolButton {{ background: #d3d7df; }}  /* Qt's own icons are dark in any theme */
QToolButton::menu-indicator {{ image: none; }}
QToolButton#chooser {{ background: {paper}; border-color: {faint}; font-weight: 600; }}
QToolButton#play {{ background: {accent}; border-radius: 20px; }}
QToolButton#play:disabled {{ background: {faint}; }}
QPushButton, QLineEdit {{ background: {paper}; border: 1px solid {faint}; border-radius: 6px; }}
QPushButton {{ padding: 5px 10px; }}
QPushButton:hover, QToolButton#chooser:hover, QToolButton:focus, QPushButton:focus,
QLineEdit:focus {{ border-color: {accent}; }}
QPushButton#listed {{ border-color: transparent; padding: 3px 6px; text-align: left; }}
QPushButton#listed:hover, QPushButton#listed:focus {{ background: {tint}; }}
QPushButton:default {{ background: {accent}; border-color: {accent}; color: {paper}; }}
QPushButton:disabled {{ background: {grid}; border-color: {faint}; color: {muted}; }}
QLineEdit {{ padding: 2px 4px; }}
QSpinBox {{ background: {paper}; border: 1px solid {faint}; border-radius: 6px; padding: 2px 6px; }}
QSpinBox:hover, QSpinBox:focus {{ border-color: {accent}; }}
QSpinBox::up-button, QSpinBox::down-button {{ border: none; width: 22px; }}
QSpinBox::up-arrow {{ image: url("{assets}/up.svg"); width: 13px; height: 13px; }}
QSpinBox::down-arrow {{ image: url("{assets}/down.svg"); width: 13px; height: 13px; }}
QSlider {{ min-height: 18px; }}
QSlider::groove:horizontal {{ height: 4px; background: {faint}; border-radius: 2px; }}
QSlider::sub-page:horizontal {{ background: {accent}; border-radius: 2px; }}
QSlider::handle {{ background: {accent}; width: 14px; margin: -5px 0; border-radius: 7px; }}
QSlider::handle:disabled, QSlider::sub-page:horizontal:disabled {{ background: {faint}; }}
QSlider[vague="true"]::handle, QSlider[vague="true"]::sub-page {{ background: {faint}; }}
QSlider::handle:horizontal:focus {{ background: {text}; }}
QTabBar::tab {{ color: {muted}; padding: 5px 9px; border-bottom: 2px solid transparent; }}
QTabBar::tab:selected {{ color: {text}; border-color: {accent}; }}
QTabBar::tab:focus {{ background: {tint}; }}
QScrollBar:vertical {{ width: 8px; background: transparent; }}
QScrollBar:horizontal {{ height: 8px; background: transparent; }}
QScrollBar::handle {{ background: {faint}; border-radius: 4px; min-height: 24px; min-width: 8px; }}
QScrollBar::add-line, QScrollBar::sub-line {{ width: 0; height: 0; }}
QScrollBar::add-page, QScrollBar::sub-page {{ background: transparent; }}
QMenuBar {{ background: {window}; padding: 2px 4px 0 4px; }}
QMenuBar::item {{ padding: 4px 8px; border-radius: 5px; background: transparent; }}
QMenuBar::item:selected, QMenu::item:selected {{ background: {tint}; color: {text}; }}
QMenu {{ background: {paper}; border: 1px solid {faint}; padding: 4px; }}
QMenu::item {{ padding: 4px 20px 4px 12px; border-radius: 5px; }}
QMenu::item:disabled {{ color: {muted}; }}
QMenu::separator {{ height: 1px; background: {faint}; margin: 4px 8px; }}
QComboBox {{ background: {paper}; border: 1px solid {faint}; border-radius: 6px; }}
QComboBox {{ padding: 3px 8px; combobox-popup: 0; }}
QComboBox:hover, QComboBox:focus {{ border-color: {accent}; }}
QComboBox::drop-down {{ border: none; width: 22px; }}
QComboBox::down-arrow {{ image: url("{assets}/down.svg"); width: 16px; height: 16px; }}
QComboBox QAbstractItemView {{ border: 1px solid {faint}; selection-background-color: {accent}; }}
QCheckBox::indicator, #ticks::indicator {{ width: 13px; height: 13px; border: 1px solid {muted};
    border-radius: 4px; }}
QCheckBox::indicator:checked, #ticks::indicator:checked {{ background: {accent};
    image: url("{assets}/tick.svg"); }}
QCheckBox::indicator:disabled {{ background: {faint}; border-color: {faint}; }}
QRadioButton::indicator {{ width: 12px; height: 12px; border: 1px solid {muted};
    border-radius: 7px; }}
QRadioButton::indicator:checked {{ background: {accent}; border-color: {accent}; }}
QListWidget#ticks {{ background: {paper}; border: 1px solid {faint}; border-radius: 6px; }}
#ticks::item {{ padding: 1px 2px; }}
#cells, #sheet {{ gridline-color: {grid}; background: {paper}; outline: none; }}
#cells::corner, #sheet::corner {{ border: none; }}
#cells QHeaderView, #sheet QHeaderView, #cells QTableCornerButton::section {{
    background: {paper}; border: none; }}
#cells {{ selection-color: {text}; selection-background-color: {tint}; }}
#cells::item {{ padding: 0 3px; border: none; }}
#cells::item:selected {{ background: {tint}; }}
#cells::item:focus {{ border: 1px solid {accent}; padding: 0 2px; }}
#sheet QHeaderView::section, #sheet QLabel {{ background: {paper}; padding: 2px 3px; border: none;
    border-bottom: 1px solid {muted}; font-weight: 600; }}
#sheet QHeaderView::section:vertical {{ font-weight: 400; padding: 0 3px;
    border-bottom-color: {grid}; }}
QProgressBar {{ background: {grid}; border: none; border-radius: 3px; }}
QProgressBar::chunk {{ background: {accent}; border-radius: 3px; }}
QDialogButtonBox {{ dialogbuttonbox-buttons-have-icons: 0; }}
QSplitter::handle {{ background: transparent; }}
"""

# For a part of the window whose controls are to be read from afar.
_ENLARGED = """
* {{ font-size: {text}px; }}
QLabel#muted, QFrame#banner QLabel, QFrame#banner QPushButton {{ font-size: {small}px; }}
QToolButton#play {{ border-radius: {play}px; }}
QCheckBox::indicator {{ width: {text}px; height: {text}px; }}
QComboBox::drop-down {{ width: {slider}px; }}
QComboBox::down-arrow {{ width: {handle}px; height: {handle}px; }}
QSlider {{ min-height: {slider}px; }}
QSlider::handle {{ width: {handle}px; margin: -{overhang}px 0; border-radius: {radius}px; }}
"""

_in_use = [LIGHT]
_magnified = [1.0]


def current() -> Theme:
    return _in_use[0]


@contextmanager
def borrowed(theme: Theme) -> Iterator[None]:
    """Paint in another theme for a moment, leaving the widgets as they are."""
    before, _in_use[0] = current(), theme
    try:
        yield
    finally:
        _in_use[0] = before


def magnification() -> float:
    """How much larger than usual pictures and arithmetic are painted."""
    return _magnified[0]


def magnify(factor: float) -> None:
    _magnified[0] = factor


def enlarged_style(factor: float) -> str:
    """A style sheet that makes type larger. Icons and fixed sizes follow the type."""
    text, radius = round(TEXT_SIZE * factor), round(7 * factor)
    return _ENLARGED.format(
        text=text,
        small=round(12 * factor),
        play=20 * text // TEXT_SIZE,
        slider=2 * radius + 4,
        handle=2 * radius,
        overhang=radius - 2,
        radius=radius,
    )


def colour(ink: Ink, opacity: float = 1.0) -> QColor:
    """An ink in the present theme. The result is shared, so leave it unchanged."""
    return _colour(ink, opacity, current().dark)


@lru_cache(maxsize=2048)
def _colour(ink: Ink, opacity: float, dark: bool) -> QColor:
    theme = DARK if dark else LIGHT
    if ink in ("minus", "plus"):
        ink = int(ink == "plus")
    if isinstance(ink, str):
        name = getattr(theme, ink)
    elif isinstance(ink, tuple):
        name = QColor(*ink)
    else:
        name = theme.muted if ink < 0 else theme.classes[ink % len(theme.classes)]
    result = QColor(name)
    result.setAlphaF(opacity)
    return result


@cache
def font(size: float = TEXT_SIZE, *, bold: bool = False) -> QFont:
    result = QFont(_family())
    result.setPixelSize(round(size))
    result.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    result.setHintingPreference(QFont.HintingPreference.PreferVerticalHinting)
    result.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
    # Inter's alternates for − + × ( ) stand for no character, so a PDF would copy without them.
    result.setFeature(QFont.Tag("calt"), 0)
    return result


@cache
def _family() -> str:
    """The font is bundled so that text takes the same room on every system."""
    for path in (ASSETS / "fonts").glob("*.otf"):
        # Given a path, FreeType cannot open one outside Windows' code page.
        QFontDatabase.addApplicationFontFromData(path.read_bytes())
    return "Inter"


def system_theme() -> Theme:
    return DARK if QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark else LIGHT


def apply(theme: Theme) -> None:
    """Restyle the whole application. Widgets hear of it through a palette change."""
    _in_use[0] = theme
    role = QPalette.ColorRole
    palette = QPalette(QColor(theme.paper), QColor(theme.window))
    for name, roles in {
        theme.paper: (role.Base, role.Button, role.ToolTipBase, role.HighlightedText),
        theme.text: (role.WindowText, role.Text, role.ButtonText, role.ToolTipText),
        theme.accent: (role.Highlight, role.Accent, role.Link),
        theme.muted: (role.PlaceholderText,),
        theme.grid: (role.AlternateBase,),
        theme.faint: (role.Mid,),
        theme.tint: (role.Midlight,),
        theme.warning: (role.BrightText,),
        theme.alert: (role.LinkVisited,),
    }.items():
        for each in roles:
            palette.setColor(each, QColor(name))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, colour("muted", 0.6))
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    application.setPalette(palette)
    QToolTip.setPalette(palette)
    if application.styleSheet():
        restyle()
    else:
        colours = {name: f"palette({each})" for name, each in _ROLES.items()}
        application.setStyleSheet(_STYLE.format(**colours, assets=ASSETS.as_posix()))
        # Last, as a new style gives menus, tables and tips the system's fonts again.
        application.setFont(font())
