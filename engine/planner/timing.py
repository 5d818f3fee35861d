"""The speed of planning, beside that of calling the whole network in eager PyTorch at every step."""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch

from penlight.engine.devices import CPU
from penlight.engine.gpu.device import open_device
from penlight.engine.nets.card import time_bins
from penlight.engine.nets.remdm import Remdm
from penlight.engine.nets.weights import read_network
from penlight.engine.planner.diffusion import Denoise, Sampler
from penlight.engine.planner.evaluation import load_planner
from penlight.engine.planner.tasks import MASK, MiniHack

_WARM_UP_PLANS, _ROUNDS = 3, 5


def in_torch(network: Remdm, whole: bool, crops: np.ndarray, maps: np.ndarray) -> Denoise:
    """With `whole`, the views are encoded again at every step, as the published planner does."""
    put = partial(torch.as_tensor, device=network.gate.device)
    encode = partial(network.encode, put(crops).int(), put(maps).int())
    context: Any = None if whole else encode()[0]

    def denoise(plans: np.ndarray, time: float, wanted: np.ndarray) -> np.ndarray:
        bins = put(time_bins(np.full(len(plans), time)))
        return network.denoise(encode()[0] if whole else context, put(plans), bins).cpu().numpy()[wanted]

    return denoise


@torch.inference_mode()
def bench_planner(
    model: Path | str, sampler: Sampler | None = None, plans: int = 100, device: str = CPU
) -> dict[str, float]:
    """Make one plan at a time, on one thread. The two ways take turns, so that both meet the same machine."""
    planner, place = load_planner(model, sampler), open_device(device).place
    card, sampler, random = planner.model.card, planner.sampler, np.random.default_rng(0)
    network = read_network(Path(model), MiniHack()).to(place).eval()
    views = [random.integers(card.vocabulary, size=(1, *shape)) for shape in card.view_shapes]
    on_gpu = network.gate.is_cuda
    ours = partial(in_torch, network, False, *views) if on_gpu else partial(planner.model.denoiser, *views)
    ways: list[Callable[[], Denoise]] = [ours, partial(in_torch, network, True, *views)]
    blank = np.full((1, card.seq_len), MASK)

    def seconds(way: Any, count: int) -> float:
        start = time.perf_counter()
        for _ in range(count):
            sampler.sample(way(), card.schedule, blank, sampler.dice(random, card.seq_len)[None])
        if on_gpu:
            torch.cuda.synchronize()
        return time.perf_counter() - start

    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        counts = [_WARM_UP_PLANS, *map(len, np.array_split(np.arange(plans), _ROUNDS))]
        fast, eager = np.sum([[seconds(way, count) for way in ways] for count in counts][1:], 0).tolist()
    finally:
        torch.set_num_threads(threads)
    probe: Any = random.integers(MASK + 1, size=blank.shape), 0.5, np.arange(card.seq_len)[None] % 2 == 0
    return {
        "parameters": sum(weight.numel() for weight in network.parameters()),
        "plans_per_s": plans / fast,
        "diffusion_steps_per_s": plans * sampler.diffusion_steps_eval / fast,
        "eager_plans_per_s": plans / eager,
        "speed_up": eager / fast,
        "largest_logit_difference": float(np.abs(ways[0]()(*probe) - ways[1]()(*probe)).max()),
    }
