import os
import sysconfig
from contextlib import closing

import pytest
from adapting import ScriptedPredictor
from editors.support import Editor, FakeTray

from adaptivepaste import ipc
from adaptivepaste_engine import Engine

SCORES = {
    "my_list": {"orders": 0.9, "refunds": 0.05},
    "other_list": {"orders": 0.9},
    "data": {"rows": 0.9},
    "rows": {"rows": 0.9},
    "[1, 2, 3]": {"rows": 0.9},
}


@pytest.fixture(autouse=True)
def scripts_on_path(monkeypatch):
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)


@pytest.fixture
def engine():
    return Engine(predictor=ScriptedPredictor(SCORES))


@pytest.fixture
def tray(engine):
    tray = FakeTray(engine)
    with closing(ipc.Server(tray)) as tray.server:
        yield tray


@pytest.fixture
def open_editor(tmp_path):
    editors = []

    def open_editor(text, path=tmp_path / "my report é.py", editor_class=Editor, **options):
        editors.append(editor_class(path, text, **options))
        return editors[-1]

    yield open_editor
    for editor in editors:
        editor.close()
