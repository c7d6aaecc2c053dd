"""What is read, when, and within which limits."""

import os
import threading

import pytest
from engine.projects import create_paste, list_added_imports, write_files

from adaptivepaste_engine.project import Project, index, warm_project
from adaptivepaste_engine.project.layout import Root, find_root, iter_entries

BODY = "def f():\n    <|>\n"


@pytest.fixture
def large_paste(tmp_path, monkeypatch):
    monkeypatch.setattr(index, "_RESCAN_INTERVAL_SECONDS", 0)
    files = {f"app/module_{number}.py": "" for number in range(2 * index.SMALL_PROJECT_FILES)}
    files |= {"app/main.py": BODY, "far/text.py": "def slugify(): ..."}
    paste = create_paste(tmp_path, files, "slugify()")
    yield paste
    wait_for_scan(paste)


def wait_for_scan(paste):
    Project(paste.path).index.wait_for_scan()


def test_cold_request_reads_a_bounded_number_of_files(large_paste, monkeypatch):
    threads, released, summarize_module = [], threading.Event(), index.summarize_module

    def summarize_when_released(text):
        threads.append(threading.current_thread())
        assert threads[-1] is threading.main_thread() or released.wait(30)
        return summarize_module(text)

    monkeypatch.setattr(index, "summarize_module", summarize_when_released)
    assert list_added_imports(large_paste) == []
    assert Project(large_paste.path).is_exported("name")  # An unread file may import it.
    assert threads.count(threading.main_thread()) <= 2 * index.NEAREST_FILES
    released.set()
    wait_for_scan(large_paste)
    assert list_added_imports(large_paste) == ["from far.text import slugify"]
    assert not Project(large_paste.path).is_exported("name")


def test_large_project_never_answers_from_a_changed_file(large_paste, tmp_path):
    warm_project(large_paste.path)
    wait_for_scan(large_paste)
    (tmp_path / "far/text.py").rename(tmp_path / "far/words.py")
    assert "from far.text import slugify" not in list_added_imports(large_paste)
    wait_for_scan(large_paste)
    assert list_added_imports(large_paste) == ["from far.words import slugify"]


def test_paste_without_undefined_names_reads_nothing(tmp_path, monkeypatch):
    monkeypatch.setattr(index, "read_source", pytest.fail)
    assert list_added_imports(create_paste(tmp_path, {"a.py": "", "main.py": BODY}, "import re\nre.I")) == [
        "import re"
    ]


def test_project_code_is_not_run(tmp_path):
    library = f"open({str(tmp_path / 'ran')!r}, 'w')\ndef slugify(): ..."
    paste = create_paste(tmp_path, {"a.py": library, "main.py": BODY}, "slugify()")
    assert list_added_imports(paste) == ["from a import slugify"]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.py", "main.py", "pyproject.toml"]


@pytest.mark.skipif(os.name == "nt", reason="needs FIFOs and symbolic links")
def test_unreadable_and_oversized_files_are_skipped(tmp_path):
    definition = "def slugify(): ...\n"
    files = {"a.py": definition, "large.py": definition + "#" * index.MAX_FILE_BYTES, "main.py": BODY}
    paste = create_paste(tmp_path, files, "slugify()")
    (tmp_path / "binary.py").write_bytes(b"\xff\xfe\0")
    (tmp_path / "directory.py").mkdir()
    (tmp_path / "dangling.py").symlink_to("missing")
    (tmp_path / "loop").symlink_to(tmp_path)
    os.mkfifo(tmp_path / "fifo.py")
    assert list_added_imports(paste) == ["from a import slugify"]


def test_without_a_marker_only_siblings_and_packages_are_scanned(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("USERPROFILE", str(tmp_path))
    expected = ["work/a.py", "work/app/__init__.py", "work/app/main.py"]
    write_files(tmp_path, dict.fromkeys([*expected, ".git/HEAD", "private.py", "work/data/b.py"], ""))
    path = str(tmp_path / "work/app/main.py")
    assert find_root(path) == Root(str(tmp_path / "work"), has_marker=False)
    assert sorted(filter(None, iter_entries(find_root(path), path))) == [
        str(tmp_path / name) for name in expected
    ]
