import pytest

from adaptivepaste.desktop.base import Window
from adaptivepaste.tray.sources import titles


@pytest.fixture
def find_file(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("USERPROFILE", str(tmp_path))
    files = [
        tmp_path / name for name in ("blog/a.py", "shop/a.py", "old (1) - copy/my file.py", "shop/data.py")
    ]
    for file in files:
        file.parent.mkdir(exist_ok=True)
        file.touch()

    def find_file(title, program=""):
        window = Window(title.format(tmp_path), program)
        found = titles.find_file(window, lambda name: [file for file in files if file.name == name])
        return found and found.relative_to(tmp_path).as_posix()

    return find_file


@pytest.mark.parametrize(
    ("title", "is_unsaved"),
    [
        ("● a.py - shop - Visual Studio Code", True),
        ("a.py - shop - Visual Studio Code", False),
        ("a.py - shop - code-server — Mozilla Firefox", False),
        ("shop \N{EN DASH} a.py", False),
        ("~/shop/a.py • (blog) - Sublime Text", True),
        ("a.py + ({}/shop) - VIM", True),
        ("a.py (~/shop) - Nvim", False),
        ("*a.py ({}/shop) - gedit", True),
        ("*a.py - {}/shop - Geany", True),
        ("a.py - {}/shop - Geany", False),
        ("{}/shop/a.py - Notepad++", False),
    ],
)
def test_file_is_found_in_editor_titles(find_file, title, is_unsaved):
    assert find_file(title) == "shop/a.py"
    assert titles.has_unsaved_marker(Window(title)) == is_unsaved


@pytest.mark.parametrize("title", ["a.py - GNU Emacs at host", "a.py * — Kate"])
def test_name_without_directory_resolves_to_the_newest_file(find_file, title):
    assert find_file(title) == "blog/a.py"


def test_names_and_directories_may_contain_separators(find_file):
    assert find_file("my file.py - {}/old (1) - copy - Geany") == "old (1) - copy/my file.py"
    assert find_file("● my file.py - Visual Studio Code") == "old (1) - copy/my file.py"


@pytest.mark.parametrize(
    ("title", "program"),
    [
        ("shop/a.py at main · someone/shop — Mozilla Firefox", ""),
        ("a.py raises KeyError - Stack Overflow - Google Chrome", ""),
        ("a.py raises KeyError - Stack Overflow", "Safari"),
        ("a.py raises KeyError - Stack Overflow", "brave-browser Brave-browser"),
        ("a.pyc - shop - Visual Studio Code", ""),
        ("a.py.bak - shop - Visual Studio Code", ""),
        ("metadata.py - shop - Visual Studio Code", ""),
        ("x" * 400 + ".py - /" + "y" * 400, ""),
        ("", ""),
    ],
)
def test_other_windows_name_no_file(find_file, title, program):
    assert find_file(title, program) is None
