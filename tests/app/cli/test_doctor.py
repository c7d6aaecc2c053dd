import os
import subprocess
import sys

import pytest


def run_doctor(environment=os.environ):
    """Return the exit status, and the status of each subject. Qt needs a process of its own."""
    command = [sys.executable, "-m", "adaptivepaste", "doctor"]
    process = subprocess.run(command, capture_output=True, text=True, env=environment)
    return process.returncode, {
        line[7:23].strip(): line[:6].strip() for line in process.stdout.splitlines()[2:]
    }


def test_working_installation_passes():
    status, findings = run_doctor()
    assert status == 0
    assert {
        findings[subject] for subject in ("Built-in model", "Notebooks", "Language server", "Dialog")
    } == {"ok"}


def test_each_broken_library_is_a_fault_of_its_component(tmp_path):
    for module in ("pygments", "pygls", "nbformat"):
        (tmp_path / f"{module}.py").write_text("raise ImportError('incompatible version')")
    search_path = os.pathsep.join(filter(None, [str(tmp_path), os.environ.get("PYTHONPATH")]))
    status, findings = run_doctor(os.environ | {"PYTHONPATH": search_path})
    assert status == 1
    assert {subject for subject in findings if findings[subject] == "fault"} == {
        "Dialog",
        "Language server",
        "Notebooks",
    }


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_missing_display_and_settings_error_are_faults(home):
    (home / "settings.toml").write_text("wiring = = 1")
    display_variables = {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"}
    status, findings = run_doctor({key: os.environ[key] for key in os.environ.keys() - display_variables})
    assert (status, findings["Settings"], findings["Desktop"], findings["Built-in model"]) == (
        1,
        "fault",
        "fault",
        "ok",
    )
