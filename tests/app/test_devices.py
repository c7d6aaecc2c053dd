"""Device selection, with a fake CUDA provider that runs the real graphs on the CPU under a fake clock."""

from functools import cache, partial
from types import SimpleNamespace

import onnxruntime
import pytest

from adaptivepaste import devices, settings
from adaptivepaste.assistant import Assistant
from adaptivepaste.cli.commands import doctor, name
from adaptivepaste.settings import Settings
from adaptivepaste_engine import Engine, Paste, Refusal
from adaptivepaste_engine.prediction import runtime

WIRING, NAMING, CODE2VEC = devices.GRAPH_PATHS
PASTE = Paste("rows = []\n", "print(data)", 2)
OPTIONS = onnxruntime.SessionOptions()
OPTIONS.intra_op_num_threads = 1
load_session = cache(partial(onnxruntime.InferenceSession, sess_options=OPTIONS, providers=[runtime.CPU]))


@pytest.fixture(autouse=True)
def cuda(monkeypatch):
    """By default each run takes 4 ms on the CPU and 1 ms on CUDA."""
    state = SimpleNamespace(seconds=0.0, can_start=True, slow=(), wrong=(), failing=(), opened=[], runs=[])

    class FakeSession:
        def __init__(self, path, options, providers, enable_fallback):
            self.path, self.providers, self.is_cuda = path, providers, runtime.CUDA in providers
            if self.is_cuda:
                state.opened.append(path)
                if not state.can_start:
                    raise RuntimeError("libcudnn.so.9 is missing")
            self.session = load_session(path)

        def get_providers(self):
            return self.providers

        def run(self, names, inputs):
            outputs = self.session.run(names, inputs)
            if not self.is_cuda:
                state.seconds += 0.004
                return outputs
            state.runs.append(self.path)
            if self.path in state.failing:
                raise RuntimeError("out of memory")
            state.seconds += 0.009 if self.path in state.slow else 0.001
            return [output[..., ::-1] for output in outputs] if self.path in state.wrong else outputs

    monkeypatch.setattr(onnxruntime, "InferenceSession", FakeSession)
    monkeypatch.setattr(onnxruntime, "get_available_providers", lambda: [runtime.CUDA, runtime.CPU])
    monkeypatch.setattr(onnxruntime, "preload_dlls", lambda: None)
    monkeypatch.setattr(runtime, "has_driver", lambda: True)
    monkeypatch.setattr(devices, "perf_counter", lambda: state.seconds)
    monkeypatch.setattr(devices, "_RUN_COUNT", 1)
    return state


def run_doctor(device="auto"):
    return {finding.subject: finding for finding in doctor._check_devices(Settings(device=device))}


def test_sample_paste_runs_every_bundled_graph():
    graph_ms = devices.measure_proposal(Engine()).graph_ms
    assert {path for path, ms in graph_ms.items() if ms} == set(WIRING.parent.glob("*.onnx"))


@pytest.mark.parametrize(
    ("defect", "path"), [("slow", CODE2VEC), ("wrong", WIRING), ("wrong", NAMING), ("failing", WIRING)]
)
def test_only_the_defective_graph_stays_on_the_cpu(cuda, defect, path):
    setattr(cuda, defect, [path])
    devices.create_auto_router()
    assert devices.load_selection() == [other for other in devices.GRAPH_PATHS if other != path]


def test_cuda_that_fails_to_start_is_tried_once(cuda):
    cuda.can_start = False
    devices.create_auto_router()
    cuda.opened.clear()
    devices.create_auto_router()
    assert (devices.load_selection(), cuda.opened) == ([], [])


def test_nothing_is_measured_without_a_driver(cuda, monkeypatch):
    monkeypatch.setattr(runtime, "has_driver", lambda: False)
    devices.create_auto_router()
    assert (devices.load_selection(), cuda.seconds) == (None, 0)


def test_cache_is_stale_after_a_runtime_or_graph_change(monkeypatch, tmp_path):
    graph = tmp_path / "wiring.onnx"
    graph.write_bytes(b"old")
    monkeypatch.setattr(devices, "GRAPH_PATHS", (graph,))
    devices.save_selection([graph])
    assert devices.load_selection() == [graph]
    graph.write_bytes(b"new")
    assert devices.load_selection() is None
    devices.save_selection([graph])
    monkeypatch.setattr(onnxruntime, "__version__", "99.0")
    assert devices.load_selection() is None


@pytest.mark.parametrize("content", [b"", b"[]", b'{"\xff": true}', b'{"key": 1}'])
def test_invalid_cache_is_ignored(content):
    devices.save_selection([])
    (settings.get_cache_directory() / "devices.json").write_bytes(content)
    assert devices.load_selection() is None


def test_auto_starts_on_the_cpu_then_uses_cuda_until_it_fails(cuda):
    devices.save_selection([WIRING])
    assistant = Assistant(Settings())
    expected = assistant.propose(PASTE).choose()
    assert cuda.opened == []
    assistant.select_devices()
    assert (assistant.propose(PASTE).choose(), cuda.runs) == (expected, [WIRING])
    cuda.failing = [WIRING]
    assert [assistant.propose(PASTE).choose() for _ in range(2)] == [expected] * 2
    assert cuda.runs == [WIRING] * 2


def test_explicit_device_overrides_the_selection(cuda):
    devices.save_selection([NAMING])
    assistant = Assistant(Settings(device="cpu"))
    assistant.select_devices()
    assistant.propose(PASTE)
    assert cuda.opened == []
    assistant.settings = Settings(device="cuda")
    assistant.propose(PASTE)
    assert cuda.runs == [WIRING]
    cuda.failing = [WIRING]
    with pytest.raises(Refusal, match=r"wiring\.onnx failed on CUDA"):
        assistant.propose(PASTE)


def test_explicit_cuda_that_fails_to_start_is_reported(cuda):
    cuda.can_start = False
    assistant = Assistant(Settings(device="cuda"))
    assert assistant.propose(PASTE).rows
    assert "CUDA did not start" in assistant.problem
    assert run_doctor("cuda")["wiring.onnx"].status == "fault"


def test_name_command_obeys_explicit_cuda(cuda, tmp_path):
    settings.get_path().write_text('device = "cuda"\n')
    path = tmp_path / "module.py"
    path.write_text("def f(values):\n    return sum(values)\n")
    name.run_command(path, None, None, 3, False)
    assert cuda.runs == [CODE2VEC]


def test_doctor_prints_and_stores_the_selection(cuda):
    cuda.slow, cuda.wrong = [NAMING], [CODE2VEC]
    findings = run_doctor()
    assert findings["wiring.onnx"].message == "Runs on CUDA. CPU 4.0 ms, CUDA 1.0 ms, same choices."
    assert findings["naming.onnx"].message.startswith("Runs on the CPU.")
    assert findings["code2vec.onnx"].status == "note"
    assert "choices differ" in findings["code2vec.onnx"].message
    assert " ms " in findings["Whole proposal"].message
    assert devices.load_selection() == [WIRING]
    assert run_doctor("cpu")["wiring.onnx"].message.startswith("Runs on the CPU.")
