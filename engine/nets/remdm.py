"""The planner's network. A local and a global stream make the context that a transformer denoises a plan in."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from penlight.engine.nets.card import TIME_BINS, PlannerCard
from penlight.engine.planner.tasks import PAD, Move

_POOLED = 2, 4
_FIRST_GATE = -3.0
_GOAL_UNITS = 128


class Layer(nn.Module):
    """Pre-norm and bidirectional. Weights multiply flat rows, since the exporter then keeps their names."""

    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.heads, self.norm = heads, nn.LayerNorm(width)
        self.query, self.key, self.value, self.mix = (nn.Linear(width, width) for _ in range(4))
        self.feed_forward = nn.Sequential(
            nn.LayerNorm(width), nn.Linear(width, 4 * width), nn.GELU(), nn.Linear(4 * width, width)
        )

    def forward(self, tokens: Tensor, places: Tensor | None = None) -> Tensor:
        """Take [B, T, width]. With `places` [B, N], return only those tokens, and spare the work on the others."""
        seen = asking = self.norm(tokens)
        if places is not None:
            index = places[..., None].expand(-1, -1, tokens.shape[2])
            tokens, asking = tokens.gather(1, index), seen.gather(1, index)
        heard = functional.scaled_dot_product_attention(
            self._by_head(self.query, asking), self._by_head(self.key, seen), self._by_head(self.value, seen)
        )
        rows = tokens.flatten(0, 1) + self.mix(heard.transpose(1, 2).flatten(2).flatten(0, 1))
        return (rows + self.feed_forward(rows)).view(tokens.shape)

    def _by_head(self, linear: nn.Module, tokens: Tensor) -> Tensor:
        batch, count, width = tokens.shape
        return (
            linear(tokens.flatten(0, 1)).view(batch, count, self.heads, width // self.heads).transpose(1, 2)
        )


class Remdm(nn.Module):
    inputs = ("crops", "maps", "context", "plans", "times", "wanted")
    outputs = ("encoded", "goals", "logits")

    def __init__(self, card: PlannerCard) -> None:
        super().__init__()
        self.card, narrow, wide, width = card, card.channels, 2 * card.channels, card.width
        self.crop_symbols = nn.Embedding(card.vocabulary, wide)
        self.local = nn.Sequential(
            *(
                nn.Conv2d(wide, narrow, 3, padding=1),
                nn.GELU(),
                nn.Conv2d(narrow, wide, 3, padding=1),
                nn.GELU(),
            ),
            *(nn.Flatten(), nn.Linear(wide * card.crop**2, width)),
        )
        halved = [(side + 1) // 2 for side in card.map_shape]
        self.map_symbols = nn.Embedding(card.vocabulary, narrow)
        self.map_reader = nn.Conv2d(narrow, narrow, 5, stride=2, padding=2)
        # The global tokens have no positions. On a centred map, this tells them which way a tile lies.
        self.bearings = nn.Parameter(0.5 * torch.randn(narrow, *halved)) if card.is_centred else None
        pool: Any = tuple((side + 1) // 2 // cells for side, cells in zip(halved, _POOLED, strict=True))
        self.regions = nn.Sequential(
            nn.GELU(), nn.Conv2d(narrow, wide, 3, stride=2, padding=1), nn.GELU(), nn.AvgPool2d(pool)
        )
        self.region_token, self.gate = nn.Linear(wide, width), nn.Parameter(torch.tensor([_FIRST_GATE]))
        self.goal = nn.Sequential(nn.Linear(width, _GOAL_UNITS), nn.GELU(), nn.Linear(_GOAL_UNITS, 2))
        self.tokens, self.times = nn.Embedding(PAD + 1, width), nn.Embedding(TIME_BINS, width)
        self.positions = nn.Parameter(torch.empty(card.seq_len, width))
        for embedding in (self.tokens.weight, self.times.weight, self.positions):
            nn.init.normal_(embedding, std=0.1)
        self.layers = nn.ModuleList(Layer(width, card.heads) for _ in range(card.depth))
        self.head = nn.Linear(width, len(Move))

    def encode(self, crops: Tensor, maps: Tensor) -> tuple[Tensor, Tensor]:
        """Return the context [B, 9, width], and where on the map the stairs are thought to be [B, 2], from 0 to 1."""
        near = self.local(self.crop_symbols(crops).permute(0, 3, 1, 2))
        read = self.map_reader(self.map_symbols(maps).permute(0, 3, 1, 2))
        regions = (
            self.regions(read if self.bearings is None else read + self.bearings).flatten(2).transpose(1, 2)
        )
        far = self.region_token(regions.flatten(0, 1)).view(-1, regions.shape[1], self.card.width)
        gate = self.gate.expand(far.shape[0], 1, 1).sigmoid()  # Expanded, or the exporter would fold it away.
        return torch.cat([near[:, None], gate * far], 1), self.goal(far.mean(1))

    def denoise(self, context: Tensor, plans: Tensor, times: Tensor, wanted: Tensor | None = None) -> Tensor:
        """Return logits [B, N, moves] for the positions `wanted` [B, N] of `plans` [B, L], or for all."""
        tokens = torch.cat([context, self.tokens(plans) + self.positions + self.times(times)[:, None]], 1)
        *early, last = self.layers
        for layer in early:
            tokens = layer(tokens)
        if wanted is None:
            wanted = torch.arange(plans.shape[1], device=plans.device).expand(len(plans), -1)
        tokens = last(tokens, wanted + context.shape[1])
        return self.head(tokens.flatten(0, 1)).view(*wanted.shape, len(Move))

    def forward(
        self, crops: Tensor, maps: Tensor, context: Tensor, plans: Tensor, times: Tensor, wanted: Tensor
    ) -> tuple[Tensor, ...]:
        """Both halves, unconnected, as the ONNX file holds them."""
        return *self.encode(crops, maps), self.denoise(context, plans, times, wanted)

    def sample_inputs(self) -> tuple[tuple[Tensor, ...], list[Any]]:
        card, free = self.card, torch.export.Dim.DYNAMIC
        crops, maps = (torch.zeros(2, *shape, dtype=torch.int32) for shape in card.view_shapes)
        step = [torch.zeros(3, *shape, dtype=torch.int64) for shape in ((card.seq_len,), (), (5,))]
        context = torch.zeros(3, 1 + _POOLED[0] * _POOLED[1], card.width)
        return (crops, maps, context, *step), [*[{0: free}] * 5, {0: free, 1: free}]
