import torch
from torch import nn

from adaptivepaste_trainer.training.optimizers import BatchedMuon, create_optimizers
from adaptivepaste_trainer.training.schedule import Schedule


def test_batched_muon_matches_pytorch():
    torch.manual_seed(0)
    shapes = [(32, 64), (64, 32), (32, 64)]
    batched, reference = ([nn.Parameter(torch.zeros(shape)) for shape in shapes] for _ in range(2))
    optimizers = (
        BatchedMuon(batched, 0.1),
        torch.optim.Muon(reference, 0.1, weight_decay=0.05, adjust_lr_fn="match_rms_adamw"),
    )
    for _ in range(3):
        for first, second in zip(batched, reference, strict=True):
            first.grad = torch.randn_like(first)
            second.grad = first.grad.clone()
        for optimizer in optimizers:
            optimizer.step()
    # PyTorch rounds to bfloat16.
    assert all(a.dist(b) < 0.03 * b.norm() for a, b in zip(batched, reference, strict=True))


def test_muon_updates_only_the_matrices_of_its_module():
    layers = nn.Sequential(nn.Linear(32, 3072))
    network = nn.Sequential(nn.Embedding(40, 32), layers, nn.Linear(32, 32))
    (muon, muon_rate), (adamw, adamw_rate) = create_optimizers(network, layers, Schedule(1, 0.5), False)
    assert [matrix.shape for matrix in muon.param_groups[0]["params"]] == [(3072, 32)]
    assert (type(adamw), len(adamw.param_groups[0]["params"])) == (torch.optim.AdamW, 4)
    assert muon_rate == adamw_rate == 0.5
