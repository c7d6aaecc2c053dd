import os
import subprocess
import sys

import pytest
from onnx import TensorProto, helper

from adaptivepaste_engine.errors import Refusal
from adaptivepaste_engine.prediction import runtime

RUN = """
import sys, numpy, pathlib
from adaptivepaste_engine.prediction.runtime import open_session
assert "onnxruntime" not in sys.modules
session = open_session(pathlib.Path(sys.argv[1]), device="auto", threads=2)
print(session.run(None, {"x": numpy.ones(1, "float32")})[0][0])
"""


@pytest.fixture
def negation(tmp_path):
    x, y = (helper.make_tensor_value_info(name, TensorProto.FLOAT, [1]) for name in "xy")
    graph = helper.make_graph([helper.make_node("Neg", ["x"], ["y"])], "negation", [x], [y])
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 18)], ir_version=10)
    path = tmp_path / "negation.onnx"
    path.write_bytes(model.SerializeToString())
    return path


def test_running_a_model_is_silent_and_writes_no_telemetry(negation, tmp_path):
    home = tmp_path / "home"
    home.mkdir()
    # A bare environment: the runtime also holds its telemetry back when it sees a CI variable.
    environment = {name: str(home) for name in ("HOME", "USERPROFILE", "LOCALAPPDATA", "TMPDIR")}
    environment |= {name: os.environ[name] for name in ("PATH", "SYSTEMROOT") if name in os.environ}
    done = subprocess.run(
        [sys.executable, "-c", RUN, negation], env=environment, cwd=home, capture_output=True, text=True
    )
    assert (done.stdout, done.stderr) == ("-1.0\n", "")
    assert list(home.rglob("*")) == []


def test_a_missing_gpu_is_never_claimed(negation, monkeypatch):
    monkeypatch.setattr(runtime, "has_driver", lambda: False)
    assert runtime.open_session(negation, device="auto").get_providers() == [runtime.CPU]
    with pytest.raises(Refusal, match="CUDA did not start"):
        runtime.open_session(negation, device="cuda")


def test_a_cuda_that_fails_to_start_falls_back_in_silence(negation, monkeypatch, capfd):
    if runtime.has_driver():
        pytest.skip("CUDA may really start here")
    monkeypatch.setattr(runtime, "has_driver", lambda: True)
    assert runtime.open_session(negation, device="auto").get_providers() == [runtime.CPU]
    assert capfd.readouterr() == ("", "")
