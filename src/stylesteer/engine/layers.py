"""The candidate layers of layer contrast. Layer 0 is the embedding output, layer L the last."""

from typing import Literal

from stylesteer.base.errors import UserError

Layers = Literal["style", "low", "high"] | tuple[int, ...]


def candidate_layers(layers: Layers, depth: int, tied: bool) -> list[int]:
    if layers == "style":
        return list(range(max(0, depth - 4), depth))
    if layers == "high":
        return list(range(depth // 2 if depth <= 40 else depth - 20, depth, 2))
    if layers == "low":
        # With tied embeddings, the head on layer 0 would only echo the input token.
        start = min(2, depth - 1) if tied else 0
        return list(range(start, depth // 2 if depth <= 40 else 20, 2)) or [start]
    if not layers or not all(0 <= layer < depth for layer in layers):
        raise UserError(
            f"layers={list(layers)} does not suit this model: give one or more layers from 0 to "
            f"{depth - 1}, or style, low or high."
        )
    return sorted(set(layers))
