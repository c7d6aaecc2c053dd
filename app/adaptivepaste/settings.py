"""The settings file, shared by the tray, the command line and the language server."""

import os
import re
import shutil
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, field, fields
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import msgspec
import platformdirs
from msgspec.inspect import type_info

from adaptivepaste_engine.text.atomic import write_atomically

if TYPE_CHECKING:
    from adaptivepaste_engine import Thresholds

VERSION = 1
APP = "adaptivepaste"

type Probability = Annotated[float, msgspec.Meta(ge=0, le=1)]
type NotificationMode = Literal["dialog", "notification", "icon"]
type Theme = Literal["system", "light", "dark"]

_SAFEST_VALUES: dict[str, Any] = {"wiring": 1.0, "naming": 1.0, "paused": True}
_ASSIGNMENT = re.compile(r"^(?=[ \t]*[\w\"']+[ \t]*=)", re.MULTILINE)
_LEADING_KEY = re.compile(r"[ \t\"']*(\w*)")
_TOML_ERRORS = (ValueError, RecursionError)


@dataclass(frozen=True)
class Settings:
    wiring: Probability = 0.5
    naming: Probability = 0.5
    folders: tuple[Path, ...] = ()
    pinned: Path | None = None
    device: Literal["auto", "cpu", "cuda"] = "auto"
    model: str = ""
    """Unused. Version 1 files may contain it."""
    notify: NotificationMode = "dialog"
    theme: Theme = "system"
    paused: bool = False
    welcomed: bool = False
    predictor: Path | None = None
    problem: str | None = field(default=None, compare=False)
    """A one-line description of the errors in the file."""
    unreadable_keys: frozenset[str] = field(default=frozenset(), compare=False)
    """The keys whose values an error may have hidden. They have their safest value, or their default."""

    @property
    def thresholds(self) -> Thresholds:
        from adaptivepaste_engine import Thresholds

        return Thresholds(wiring=self.wiring, naming=self.naming)


_KEY_TYPES = {key.name: key.type for key in fields(Settings) if key.compare}


def get_path() -> Path:
    override = os.environ.get("ADAPTIVEPASTE_HOME")
    return Path(override or platformdirs.user_config_path(APP, appauthor=False)) / "settings.toml"


def get_cache_directory() -> Path:
    return Path(os.environ.get("ADAPTIVEPASTE_HOME") or platformdirs.user_cache_path(APP, appauthor=False))


def load() -> Settings:
    """Read the settings file. Errors are reported in `Settings.problem`; the other keys still load."""
    stored, errors, damaged_keys = _read_values()
    version = stored.pop("version", VERSION)
    values: dict[str, Any] = {}
    for key, value in stored.items():
        try:
            values[key] = _convert_value(key, value)
        except msgspec.ValidationError as error:
            choices = getattr(type_info(_KEY_TYPES[key]), "values", None)
            errors.append(f"invalid {key}: " + (f"expected one of {choices}" if choices else str(error)))
            damaged_keys.add(key)
        except KeyError:
            if not (isinstance(version, int) and version > VERSION):
                errors.append(f"unknown key {key!r}")
                damaged_keys.add(key)
    if not errors:
        return Settings(**values)

    unreadable_keys = damaged_keys & _KEY_TYPES.keys()
    if damaged_keys - {
        "version",
        *_KEY_TYPES,
    }:  # A misspelled key or an unparsable line could be any setting.
        unreadable_keys |= _SAFEST_VALUES.keys() - values.keys()
    fallbacks = {key: value for key, value in _SAFEST_VALUES.items() if key in unreadable_keys}
    problem = f"Errors in {get_path()}: {'; '.join(errors)}."
    if fallbacks:
        problem += f" Using {', '.join(f'{key} = {value}'.lower() for key, value in fallbacks.items())}."
    return Settings(**values | fallbacks, problem=problem, unreadable_keys=frozenset(unreadable_keys))


def save(settings: Settings) -> None:
    """Write the keys that differ from the file, so that comments stay and unset keys follow new defaults.

    A file with errors is copied to `settings.damaged-N.toml` and then rewritten. Raises OSError.
    """
    import tomlkit  # Slow to import, and only needed to preserve comments.

    path, stored, document = get_path(), load(), tomlkit.document()
    path.resolve().parent.mkdir(parents=True, exist_ok=True)
    if stored.problem:
        backups = (path.with_name(f"settings.damaged-{number}.toml") for number in count(1))
        shutil.copy(path, next(backup for backup in backups if not backup.exists()))
        stored = Settings()
    elif path.exists():
        document = tomlkit.parse(path.read_text(encoding="utf-8-sig"))
    document.setdefault("version", VERSION)
    for key in _KEY_TYPES:
        if (value := getattr(settings, key)) != getattr(stored, key):
            document[key] = "" if value is None else msgspec.to_builtins(value, enc_hook=str)
    write_atomically(path, tomlkit.dumps(document).encode())


def _read_values() -> tuple[dict[str, Any], list[str], set[str]]:
    """Return the values that parse, the error messages, and the keys that do not parse ("" if unknown)."""
    try:
        text = get_path().read_text(encoding="utf-8-sig")
    except FileNotFoundError:
        return {}, [], set()
    except UnicodeError:
        return {}, ["the file is not UTF-8"], {""}
    except OSError as error:
        return {}, [str(error.strerror)], {""}
    try:
        return tomllib.loads(text), [], set()
    except _TOML_ERRORS as error:
        values, damaged_keys = dict[str, Any](), set[str]()
        for key, value in _parse_assignments(text):
            if value is None or key in values:
                damaged_keys.add(key)
            values[key] = value
        return {key: values[key] for key in values if key not in damaged_keys}, [str(error)], damaged_keys


def _parse_assignments(text: str) -> Iterator[tuple[str, Any]]:
    """Parse each assignment of invalid TOML separately. The value is None where that fails too."""
    for assignment in _ASSIGNMENT.split(text):
        try:
            yield from tomllib.loads(assignment).items()
        except _TOML_ERRORS:
            for line in assignment.split("\n"):
                try:
                    yield from tomllib.loads(line).items()
                except _TOML_ERRORS:
                    yield _LEADING_KEY.findall(line)[0], None


def _convert_value(key: str, value: Any) -> Any:
    if value == "" and key in ("pinned", "predictor"):
        return None
    return msgspec.convert(value, _KEY_TYPES[key], dec_hook=_convert_path)


def _convert_path(_: type, value: Any) -> Path:
    if not isinstance(value, str) or not value or "\0" in value:
        raise ValueError("Expected a path")
    return Path(os.path.expanduser(value))  # noqa: PTH111 (Path.expanduser raises for an unknown user)
