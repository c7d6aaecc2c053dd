from dataclasses import fields, replace
from pathlib import Path

import pytest

from adaptivepaste import settings
from adaptivepaste.settings import Settings

VERSION_1_FILE = """\
version = 1
wiring = 0.7
naming = 1
folders = [
    "~/code",
    "/srv/café",
]
pinned = "/srv/a.py"
device = "cpu"
model = "someone/some-model"
predictor = "/srv/uni-decoder"
notify = "icon"
theme = "dark"
paused = true
welcomed = true
"""
VERSION_1_SETTINGS = Settings(
    wiring=0.7,
    naming=1,
    folders=(Path.home() / "code", Path("/srv/café")),
    pinned=Path("/srv/a.py"),
    device="cpu",
    model="someone/some-model",
    predictor=Path("/srv/uni-decoder"),
    notify="icon",
    theme="dark",
    paused=True,
    welcomed=True,
)
SAFEST = Settings(wiring=1, naming=1, paused=True)


def load_from(content):
    settings.get_path().write_bytes(content.encode() if isinstance(content, str) else content)
    return settings.load()


def test_missing_file_gives_defaults_and_is_not_created():
    assert (settings.load(), settings.load().problem) == (Settings(), None)
    assert not settings.get_path().exists()


@pytest.mark.parametrize(("bom", "newline"), [("", "\n"), ("\ufeff", "\r\n")])
def test_version_1_file_loads_every_key(bom, newline):
    loaded = load_from(bom + VERSION_1_FILE.replace("\n", newline))
    assert (loaded, loaded.problem) == (VERSION_1_SETTINGS, None)


def test_saving_keeps_the_other_keys_of_a_version_1_file():
    settings.save(replace(load_from(VERSION_1_FILE), theme="light"))
    assert settings.get_path().read_text(encoding="utf-8") == VERSION_1_FILE.replace("dark", "light")


def test_every_key_round_trips():
    assert all(
        getattr(VERSION_1_SETTINGS, key.name) != key.default for key in fields(Settings) if key.compare
    )
    for expected in (VERSION_1_SETTINGS, Settings()):
        settings.save(expected)
        assert (settings.load(), settings.load().problem) == (expected, None)


def test_save_keeps_comments_and_omits_defaults():
    settings.save(replace(load_from("# Mine\nwiring = 0.7  # careful\n"), naming=0.2))
    assert settings.get_path().read_text() == "# Mine\nwiring = 0.7  # careful\nversion = 1\nnaming = 0.2\n"


def test_keys_of_a_newer_version_are_preserved():
    loaded = load_from("version = 9\nwiring = 0.7\nfuture = true\n")
    assert (loaded.wiring, loaded.problem) == (0.7, None)
    settings.save(replace(loaded, wiring=0.1))
    assert settings.get_path().read_text() == "version = 9\nwiring = 0.1\nfuture = true\n"


@pytest.mark.parametrize(
    ("content", "expected", "message"),
    [
        ("wiring = 0,999", Settings(wiring=1), "line 1"),
        ("wiring 0.999", Settings(wiring=1), "Using wiring = 1.0"),
        ("wiring = 0.999\nwiring = 0.2", Settings(wiring=1), "overwrite"),
        ("wiring = 70", Settings(wiring=1), "invalid wiring"),
        ("wiring = true", Settings(wiring=1), "invalid wiring"),
        ("wiring = nan", Settings(wiring=1), "invalid wiring"),
        ('wiring = "high"\nnaming = 0.9', Settings(wiring=1, naming=0.9), "invalid wiring"),
        ("wiring = 0.999\ntheme = dark", Settings(wiring=0.999), "line 2"),
        ("paused = True", Settings(paused=True), "paused = true"),
        ('folders = "~/code"', Settings(), "invalid folders"),
        ('folders = [""]', Settings(), "Expected a path"),
        ('pinned = "~a\\u0000b"', Settings(), "invalid pinned"),
        ('device = "gpu"', Settings(), "invalid device: expected one of ('auto', 'cpu', 'cuda')"),
        ("wirring = 0.999", SAFEST, "unknown key 'wirring'"),
        ("[settings]\nwiring = 0.999", SAFEST, "unknown key 'settings'"),
        ("wiring = 0.999\n<<<<<<< HEAD", replace(SAFEST, wiring=0.999), "line 2"),
        ("wiring = 0.2".encode("utf-16"), SAFEST, "UTF-8"),
    ],
)
def test_error_is_reported_and_never_selects_a_less_safe_value(content, expected, message):
    loaded = load_from(content)
    assert loaded == expected
    assert message in loaded.problem
    original = settings.get_path().read_bytes()

    settings.save(replace(loaded, welcomed=True))
    assert settings.get_path().with_name("settings.damaged-1.toml").read_bytes() == original
    assert (settings.load(), settings.load().problem) == (replace(expected, welcomed=True), None)


def test_syntax_error_affects_only_its_key():
    loaded = load_from(VERSION_1_FILE.replace('"dark"', '"dark'))
    assert (loaded, loaded.unreadable_keys) == (replace(VERSION_1_SETTINGS, theme="system"), {"theme"})


def test_second_backup_does_not_overwrite_the_first():
    for content in ("first = = 1", "second = = 2"):
        settings.save(load_from(content))
    backups = sorted(settings.get_path().parent.glob("settings.damaged-*"))
    assert [backup.read_text() for backup in backups] == ["first = = 1", "second = = 2"]


def test_save_writes_through_a_symlink(tmp_path):
    (tmp_path / "dotfile.toml").write_text("")
    settings.get_path().symlink_to(tmp_path / "dotfile.toml")
    settings.save(Settings(wiring=0.1))
    assert "wiring = 0.1" in (tmp_path / "dotfile.toml").read_text()
