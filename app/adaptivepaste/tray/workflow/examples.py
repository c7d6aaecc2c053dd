"""The bundled example: a half-written file, and snippets as they are found on the web."""

import tomllib
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

from adaptivepaste.tray.sources.locations import Location, Origin

EXAMPLE_PATH = Path("shop.py")


class Example(NamedTuple):
    question: str
    snippet: str
    location: Location


def load_examples() -> list[Example]:
    data = tomllib.loads(files("adaptivepaste_resources").joinpath("demo", "example.toml").read_text("utf-8"))
    return [
        Example(
            entry["question"],
            entry["snippet"],
            Location(EXAMPLE_PATH, (data["source"],), entry["line"], entry["column"], Origin.CARET),
        )
        for entry in data["snippets"]
    ]
