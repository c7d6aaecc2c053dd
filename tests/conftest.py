import os

import pytest
from hypothesis import settings

os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ["QT_QPA_PLATFORM"] = "offscreen"

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """Isolate each test from the developer's settings, models and tray."""
    directory = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("ADAPTIVEPASTE_HOME", str(directory))
    return directory
