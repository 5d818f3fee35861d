"""Muon (Jordan et al., 2024) for the hidden layers of AlphaZero's network, and AdamW for all other weights."""

import os
from typing import Any

import torch
from torch import Tensor


class Optimiser:
    def __init__(self, network: Any, state: list[dict[str, Any]] | None) -> None:
        hidden = {
            name: each
            for name, each in network.named_parameters()
            if os.environ.get("MUON") and name.startswith("trunk") and each.ndim == 2
        }
        rest = [each for name, each in network.named_parameters() if name not in hidden]
        self._parts: list[Any] = [torch.optim.AdamW(rest, fused=True)]
        if hidden:
            self._parts.append(torch.optim.Muon(hidden.values(), adjust_lr_fn="match_rms_adamw"))
        for part, saved in zip(self._parts, state or (), strict=False):
            part.load_state_dict(saved)

    def step(self, loss: Tensor, rate: float, weight_decay: float) -> None:
        loss.backward()
        for part in self._parts:
            part.param_groups[0].update(lr=float(rate), weight_decay=weight_decay)
            part.step()
            part.zero_grad()

    def state(self) -> list[dict[str, Any]]:
        return [part.state_dict() for part in self._parts]
