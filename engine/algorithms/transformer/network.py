"""A tiny GPT. This module imports torch, so it is itself imported only when a model is built."""

import math

import torch
from torch import Tensor, nn

Record = list[dict[str, Tensor]]


class Block(nn.Module):
    """Tokens gather from those before them; then each goes through a small dense network."""

    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.norm = nn.LayerNorm(width)
        self.project = nn.Linear(width, 3 * width)
        self.merge = nn.Linear(width, width)
        self.dense = nn.Sequential(
            nn.LayerNorm(width), nn.Linear(width, 2 * width), nn.ReLU(), nn.Linear(2 * width, width)
        )

    def forward(self, x: Tensor, mask: Tensor, record: Record) -> Tensor:
        projected = self.project(self.norm(x)).unflatten(-1, (3, self.heads, -1))
        queries, keys, values = projected.permute(2, 0, 3, 1, 4)
        scores = queries @ keys.mT / math.sqrt(keys.shape[-1])
        weights = (scores + mask).softmax(dim=-1)
        record.append({"queries": queries, "keys": keys, "scores": scores, "weights": weights})
        mixed: Tensor = x + self.merge((weights @ values).transpose(1, 2).flatten(2))
        thought: Tensor = self.dense(mixed)
        return mixed + thought


class Gpt(nn.Module):
    """From (passages, places) of tokens to a score for every token that could follow each."""

    def __init__(self, kinds: int, context: int, width: int, layers: int, heads: int) -> None:
        super().__init__()
        self.tokens = nn.Parameter(0.3 * torch.randn(kinds, width))
        self.places = nn.Parameter(0.3 * torch.randn(context, width))
        self.blocks = nn.ModuleList(Block(width, heads) for _ in range(layers))
        self.norm = nn.LayerNorm(width)
        self.output = nn.Linear(width, kinds)

    def forward(self, tokens: Tensor, record: Record | None = None) -> Tensor:
        """`record` is given the embeddings, and then each layer's attention."""
        record, length = [] if record is None else record, tokens.shape[1]
        x = nn.functional.embedding(tokens, self.tokens) + self.places[:length]
        record.append({"embedded": x})
        mask = torch.full((length, length), -math.inf).triu(1)
        for block in self.blocks:
            x = block(x, mask, record)
        logits: Tensor = self.output(self.norm(x))
        return logits
