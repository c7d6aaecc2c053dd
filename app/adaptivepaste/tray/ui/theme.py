"""The colours, fonts and icons of the light and dark themes."""

from dataclasses import asdict, dataclass
from functools import cache
from importlib.resources import files
from pathlib import Path
from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QFontInfo, QIcon, QPalette
from PySide6.QtWidgets import QApplication

from adaptivepaste.settings import Theme

_ICON_DIRECTORY = Path(str(files("adaptivepaste_resources") / "icons"))
_CODE_FONTS = ("JetBrains Mono", "Cascadia Mono", "SF Mono", "Menlo", "Consolas", "DejaVu Sans Mono")


@dataclass(frozen=True)
class Palette:
    window: str
    base: str
    hover: str
    separator: str
    border: str
    groove: str
    text: str
    muted: str
    faint: str
    link: str
    warning: str
    warning_word: str
    added: str
    added_line: str
    added_word: str
    removed: str
    removed_line: str
    keyword: str
    string: str
    number: str
    function: str
    accent: str = "#5b5bd6"
    accent_hover: str = "#6868e0"


LIGHT = Palette(
    window="#ffffff",
    base="#f8f8fb",
    hover="#f0f0f5",
    separator="#e4e5ec",
    border="#cbcdd8",
    groove="#e2e3ec",
    text="#1d1f27",
    muted="#626673",
    faint="#9598a5",
    link="#4f4fc8",
    warning="#8f5400",
    warning_word="#fde9c2",
    added="#11693f",
    added_line="#ebf7f0",
    added_word="#bfebd1",
    removed="#bb3344",
    removed_line="#fdeeef",
    keyword="#7c3fc4",
    string="#0c6a86",
    number="#a8500f",
    function="#2a59c4",
)
DARK = Palette(
    window="#1f2028",
    base="#17181e",
    hover="#2b2d38",
    separator="#31333f",
    border="#464958",
    groove="#383a48",
    text="#e8e9f0",
    muted="#a0a4b4",
    faint="#6d7182",
    link="#a9acff",
    warning="#f0b95c",
    warning_word="#4a3714",
    added="#8fe8b8",
    added_line="#182621",
    added_word="#1d4b36",
    removed="#f5909b",
    removed_line="#2d1c22",
    keyword="#c8a2f8",
    string="#82cfe3",
    number="#f0ac78",
    function="#8fb4ff",
)


def get_palette() -> Palette:
    return DARK if QApplication.palette().window().color().lightness() < 128 else LIGHT


def apply_theme(theme: Theme) -> None:
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    system_is_dark = app.styleHints().colorScheme() == Qt.ColorScheme.Dark
    colours = DARK if theme == "dark" or (theme == "system" and system_is_dark) else LIGHT
    template = Template(files(__package__).joinpath("style.qss").read_text(encoding="utf-8"))
    code_fonts = ", ".join(f'"{family}"' for family in get_code_font().families())
    style_sheet = template.substitute(
        asdict(colours), icons=_ICON_DIRECTORY.as_posix(), code_fonts=code_fonts
    )
    if style_sheet == app.styleSheet():
        return
    palette = QPalette(QColor(colours.hover), QColor(colours.window))
    role = QPalette.ColorRole
    palette.setColor(role.Base, colours.base)
    palette.setColor(role.PlaceholderText, colours.faint)
    palette.setColor(role.Highlight, colours.accent)
    app.setStyle("Fusion")
    app.setPalette(palette)
    app.setStyleSheet(style_sheet)


@cache
def get_icon(name: str) -> QIcon:
    return QIcon(str(_ICON_DIRECTORY / f"{name}.svg"))


def get_text_font(scale: float = 1, *, bold: bool = False) -> QFont:
    font = QApplication.font()
    font.setPointSizeF(QFontInfo(font).pointSizeF() * scale)
    font.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    return font


def get_code_font() -> QFont:
    font = get_text_font()
    font.setFamilies([*_CODE_FONTS, QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont).family()])
    font.setFeature(QFont.Tag("calt"), 0)  # Ligatures would show characters that the code does not have.
    return font
