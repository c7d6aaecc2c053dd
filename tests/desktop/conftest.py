import json

import pytest
from desktop.sessions import wait_until


@pytest.fixture
def wait_for_state(tmp_path):
    """Wait until `desktop.observed_app` displays the expected values, and return all that it displays."""

    def wait_for_state(**expected):
        def read_matching_state():
            path = tmp_path / "state.json"
            state = json.loads(path.read_text()) if path.exists() else {}
            return state if state and all(state[key] == value for key, value in expected.items()) else None

        return wait_until(read_matching_state, expected)

    return wait_for_state


@pytest.fixture(autouse=True)
def check_log(tmp_path):
    """The application logs neither code nor errors."""
    yield
    log = path.read_text() if (path := tmp_path / "output.log").exists() else ""
    assert "price" not in log
    assert 'File "' not in log  # A traceback.
