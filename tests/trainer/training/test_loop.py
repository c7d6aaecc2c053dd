import json
import socket
import subprocess
import sys
from dataclasses import replace
from itertools import count
from pathlib import Path
from types import SimpleNamespace

import pytest
import torch

from adaptivepaste_trainer.errors import TrainerError
from adaptivepaste_trainer.training import loop
from adaptivepaste_trainer.training.schedule import Schedule

SCHEDULE = Schedule(20, embedding_learning_rate=0.025, batches_per_step=4)


def create_network(is_sparse=True):
    """Return a network with parameters for each optimizer."""
    torch.manual_seed(0)
    table = torch.nn.Embedding(20, 32, sparse=is_sparse)
    return torch.nn.Sequential(table, torch.nn.Dropout(), torch.nn.Linear(32, 32), torch.nn.Linear(32, 32))


def train(checkpoint, schedule=SCHEDULE, interrupt_at=None, precision="float32", is_sparse=True, scale=1):
    network, dtypes = create_network(is_sparse), set()

    def create_batches(skip_count):
        for index in count(skip_count):
            if index == interrupt_at:
                raise KeyboardInterrupt
            yield {"rows": torch.tensor([index % 20])}

    def compute_loss(batch):
        output = network(batch["rows"])
        dtypes.add(output.dtype)
        counts = loop.count_correct(batch["rows"] < 2, batch["rows"] > 0)
        return scale * output.float().square().mean(), {"small": counts}

    validation = [{"rows": torch.tensor([0, 1])}, {"rows": torch.tensor([2, 3, 4])}]
    metrics = loop.train(
        network,
        compute_loss,
        create_batches,
        schedule,
        checkpoint,
        validation=validation,
        precision=precision,
    )
    return SimpleNamespace(weights=network.state_dict(), dtypes=dtypes, metrics=metrics)


@pytest.mark.parametrize("precision", ["float32", "float16"])
def test_interrupted_training_ends_with_identical_weights(tmp_path, monkeypatch, precision):
    expected = train(tmp_path / "whole", precision=precision).weights
    monkeypatch.setattr(loop, "CHECKPOINT_INTERVAL_SECONDS", 0)
    with pytest.raises(KeyboardInterrupt):
        train(tmp_path / "resumed", interrupt_at=30, precision=precision)
    # A restart from step 0 would be interrupted at batch 1.
    resumed = train(tmp_path / "resumed", interrupt_at=1, precision=precision)
    torch.testing.assert_close(resumed.weights, expected, atol=0, rtol=0)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["resumed", "whole"]


def test_finished_checkpoint_is_loaded_without_training(tmp_path):
    first, second = train(tmp_path / "run"), train(tmp_path / "run", interrupt_at=80)
    assert (second.metrics["steps"], second.metrics["small"]) == (20, 25)
    loop.load_weights(network := create_network(), tmp_path / "run")
    torch.testing.assert_close([second.weights, network.state_dict()], [first.weights] * 2)


def test_learning_rate_warms_up_and_decays():
    schedule = Schedule(20, warmup_steps=2, decay_fraction=0.5)
    assert [*map(schedule.get_rate_factor, (0, 1, 10, 18))] == pytest.approx([0.5, 1, 1, 0.2])


@pytest.mark.parametrize("precision", ["bfloat16", "float16"])
def test_mixed_precision_is_close_to_float32(tmp_path, precision):
    mixed = train(tmp_path / "mixed", precision=precision)
    assert mixed.dtypes == {getattr(torch, precision)}
    torch.testing.assert_close(mixed.weights, train(tmp_path / "full").weights, atol=0.01, rtol=0)


def test_diverged_weights_are_not_saved(tmp_path):
    with pytest.raises(TrainerError, match="diverged"):
        train(tmp_path / "run", scale=torch.nan)
    assert not any(tmp_path.iterdir())


def test_checkpoint_of_another_network_is_refused_and_kept(tmp_path):
    expected = train(tmp_path / "run").weights
    with pytest.raises(TrainerError, match="another network"):
        loop.train(torch.nn.Linear(2, 2), None, None, SCHEDULE, tmp_path / "run", precision="float32")
    torch.testing.assert_close(train(tmp_path / "run").weights, expected)


def test_two_processes_shard_the_optimizer_state_resume_and_match_one_process(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as server:
        port = server.getsockname()[1]
    torchrun = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node=2"]
    command = [*torchrun, "--master-addr=127.0.0.1", f"--master-port={port}", __file__, tmp_path]
    result = subprocess.run(command, capture_output=True, text=True, timeout=600)
    assert result.returncode == 0, result.stderr
    state_sizes = [json.loads((tmp_path / f"{rank}.json").read_text()) for rank in (0, 1)]
    assert min(state_sizes) > 0
    assert sum(state_sizes) == sum(parameter.numel() for parameter in create_network().parameters())
    loop.load_weights(network := create_network(), tmp_path / "two")
    expected = train(tmp_path / "one", is_sparse=False).weights
    torch.testing.assert_close(network.state_dict(), expected, atol=1e-4, rtol=0)


def run_rank(directory):
    """Run one process of the test above."""
    loop.CHECKPOINT_INTERVAL_SECONDS, create_optimizers, optimizers = 0, loop.create_optimizers, []
    with pytest.raises(TrainerError, match="among 2 processes"):
        train(directory / "odd", replace(SCHEDULE, batches_per_step=3))
    with pytest.raises(KeyboardInterrupt):
        train(directory / "two", interrupt_at=40, is_sparse=False)
    loop.create_optimizers = lambda *arguments: optimizers.extend(create_optimizers(*arguments)) or optimizers
    train(directory / "two", interrupt_at=1, is_sparse=False)
    size = sum(parameter.numel() for optimizer, _ in optimizers for parameter in optimizer.optim.state)
    (directory / f"{torch.distributed.get_rank()}.json").write_text(json.dumps(size))
    torch.distributed.destroy_process_group()


if __name__ == "__main__":
    run_rank(Path(sys.argv[1]))
