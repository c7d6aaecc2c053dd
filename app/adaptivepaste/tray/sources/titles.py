"""Find the document that a window's title names."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from adaptivepaste.desktop.base import Window
from adaptivepaste.tray.sources.documents import SUFFIXES

_MAX_TITLE_LENGTH = 500
_BROWSER = re.compile(
    r"\b(firefox|chrome|chromium|edge|safari|brave|opera|vivaldi|librewolf|zen browser|epiphany|orion)\W*$",
    re.IGNORECASE,
)
_EDITOR = re.compile(
    r" [-—] (code-server|Visual Studio Code|OpenVSCode Server|VSCodium|Cursor|JupyterLab|Geany)\b"
    r"| [-—] (Sublime Text|Notepad\+\+|G?VIM\d*|Nvim|NVIM|GNU Emacs at .*|Kate|KWrite|gedit|Mousepad)$"
)
_SUFFIX = "(?:" + "|".join(map(re.escape, SUFFIXES)) + ")"
_NAME_END = re.compile(rf"{_SUFFIX}(?![\w.])")
_DIRECTORY_START = re.compile(r"(?<![\w.~/\\:-])(?:~|/(?!/)|[A-Za-z]:[\\/])|(?<=: )~")
_DIRECTORY_END = re.compile(rf"(?=[\s)\]]|$)|(?=[/\\][^/\\]*{_SUFFIX})")
_ANY_FILE_NAME = re.compile(r"\w\.[a-z]{1,5}(?![\w.:@/-])")
_UNSAVED_MARKER = re.compile(rf"^\s*[*●•]|{_SUFFIX}( ?[*●•]| \+)")


def is_editor(window: Window) -> bool:
    return bool(_EDITOR.search(window.title[:_MAX_TITLE_LENGTH]))


def is_browser(window: Window) -> bool:
    return bool(
        _BROWSER.search(window.title[-40:]) or _BROWSER.search(window.program.removesuffix("-browser"))
    )


def is_web_page(window: Window) -> bool:
    """Return whether `window` is a browser that shows something other than an editor."""
    return is_browser(window) and not is_editor(window)


def contains_name(window: Window, name: str) -> bool:
    return not is_web_page(window) and bool(
        re.search(rf"(?<![\w.-]){re.escape(name)}(?![\w.-])", window.title)
    )


def names_any_file(window: Window) -> bool:
    return bool(_ANY_FILE_NAME.search(window.title)) and not is_web_page(window)


def has_unsaved_marker(window: Window) -> bool:
    return bool(_UNSAVED_MARKER.search(window.title))


def find_file(window: Window, find_by_name: Callable[[str], Iterable[Path]]) -> Path | None:
    """`find_by_name` returns the known files with a name, newest first, for titles without a directory."""
    title = window.title[:_MAX_TITLE_LENGTH]
    names = [] if is_web_page(window) else list(_iter_file_names(title))
    directories = list(_iter_directories(title)) if names else []
    for name in names:
        for directory in directories:
            if (directory / name).is_file():
                return (directory / name).resolve()
    words = set(re.findall(r"[\w.-]+", title))
    for name in names:
        if best := max(find_by_name(name), key=lambda path: len(words & set(path.parts)), default=None):
            return best
    return None


def _iter_file_names(title: str) -> Iterator[str]:
    """File names may contain spaces, so yield every possible start, the longest name first."""
    for end in _NAME_END.finditer(title):
        text = re.split(r"[/\\]", title[: end.end()])[-1]
        yield from (text[start.start() :] for start in re.finditer(r"(?<![\w.-])[\w.]", text))


def _iter_directories(title: str) -> Iterator[Path]:
    for start in _DIRECTORY_START.finditer(title):
        text = title[start.start() :]
        for end in reversed([end.start() for end in _DIRECTORY_END.finditer(text) if end.start()]):
            yield Path(os.path.expanduser(text[:end]))  # noqa: PTH111 (Path.expanduser can raise)
