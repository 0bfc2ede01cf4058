"""The training loop of every network."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

import torch
from torch import Tensor, nn

from lexforge import progress
from lexforge.learning.networks import explaining_gpu_memory

WARM_UP = 0.05  # of all training


class Hyperparameters(NamedTuple):
    passes: int
    batch_size: int  # in items: a tagger's tokens, or a segmenter's words
    learning_rate: float
    weight_decay: float
    max_gradient_norm: float | None = None


class Loss(NamedTuple):
    """Of one batch."""

    total: Tensor
    items: int


def fit(
    network: nn.Module,
    passes: Iterator[Iterable[Loss]],
    items: int,
    chosen: Hyperparameters,
    own_rates: Mapping[nn.Module, float] | None = None,
) -> Iterator[float]:
    """Train with AdamW, at a rate that rises briefly and then falls to zero.

    Each of `passes` goes through all `items`. After each, this yields the mean loss, with the
    network ready to predict. `own_rates` has the parts that learn at another peak rate.
    """
    weights = [each for each in network.parameters() if each.requires_grad]
    own = {each: rate for part, rate in (own_rates or {}).items() for each in part.parameters()}
    by_rate: dict[float, list[Tensor]] = {}
    for each in weights:
        by_rate.setdefault(own.get(each, chosen.learning_rate), []).append(each)
    groups = [{"params": group} for group in by_rate.values()]
    optimiser = torch.optim.AdamW(
        groups, betas=(0.9, 0.98), weight_decay=chosen.weight_decay, fused=True
    )
    seen, planned = 0, chosen.passes * items
    with progress.task("Training", planned) as advance, explaining_gpu_memory():
        for _ in range(chosen.passes):
            network.train()
            summed = 0.0
            for loss in next(passes):
                done = (seen + loss.items / 2) / planned
                for group, peak in zip(optimiser.param_groups, by_rate, strict=True):
                    group["lr"] = peak * min(done / WARM_UP, (1 - done) / (1 - WARM_UP))
                (loss.total / chosen.batch_size).backward()
                if chosen.max_gradient_norm:
                    nn.utils.clip_grad_norm_(weights, chosen.max_gradient_norm, foreach=True)
                optimiser.step()
                optimiser.zero_grad()
                seen += loss.items
                summed += loss.total.item()
                advance(loss.items)
            network.eval()
            yield summed / items
