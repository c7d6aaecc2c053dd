"""The packaging settings match the source tree. These tests build nothing."""

import re
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from PySide6.QtGui import QImage

ROOT = Path(__file__).parent.parent
CONFIG = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
APP = CONFIG["tool"]["briefcase"]["app"]["adaptivepaste"]
REQUIREMENTS = [Requirement(text) for text in CONFIG["project"]["dependencies"]]
MAX_RESOURCE_BYTES = 25_000_000


def test_wheel_has_every_package_and_installers_omit_the_trainer():
    packages = {path.parent.relative_to(ROOT).as_posix() for path in ROOT.glob("*/adaptivepaste*/py.typed")}
    assert set(CONFIG["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]) == packages
    assert set(APP["sources"]) == packages - {"trainer/adaptivepaste_trainer"}


def test_base_dependencies_exclude_training_libraries():
    training = {Requirement(text).name for text in CONFIG["project"]["optional-dependencies"]["train"]}
    assert "torch" in training
    assert training.isdisjoint(requirement.name for requirement in REQUIREMENTS)


@pytest.mark.parametrize(
    ("system", "machine", "runtime"),
    [
        ("linux", "x86_64", "onnxruntime-gpu"),
        ("linux", "aarch64", "onnxruntime-gpu"),
        ("win32", "AMD64", "onnxruntime-gpu"),
        ("win32", "ARM64", "onnxruntime"),
        ("darwin", "arm64", "onnxruntime"),
    ],
)
def test_markers_select_exactly_one_runtime(system, machine, runtime):
    platform = {"sys_platform": system, "platform_machine": machine}
    names = [item.name for item in REQUIREMENTS if not item.marker or item.marker.evaluate(platform)]
    assert [name for name in names if name.startswith("onnxruntime")] == [runtime]


@pytest.mark.parametrize("suffix", [".ico", ".icns", *(f"-{2**power}.png" for power in range(4, 10))])
def test_icon_is_readable(suffix, qapp):
    """Briefcase silently substitutes its own logo for a missing icon."""
    assert not QImage(str(ROOT / (APP["icon"] + suffix))).isNull()


def test_pinned_python_is_the_minimum_supported_version():
    assert CONFIG["project"]["requires-python"] == ">=" + (ROOT / ".python-version").read_text().strip()


def test_every_version_cap_has_a_comment():
    lines = (ROOT / "pyproject.toml").read_text(encoding="utf-8").splitlines()
    capped = [line for line in lines if re.search(r'"[\w.\[\],>=-]+(<|==|~=)=?\d', line)]
    assert [line for line in capped if "  # " not in line] == []


def test_shipped_models_fit_the_size_budget():
    files = [path for path in (ROOT / "resources").rglob("*") if path.suffix in (".onnx", ".npz", ".json")]
    assert 0 < sum(path.stat().st_size for path in files) <= MAX_RESOURCE_BYTES
