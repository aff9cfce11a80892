"""How long a text an encoder or a classifier can read."""

from typing import Any


def most_tokens(network: Any, wanted: int) -> int:
    """`wanted`, or fewer if the network has no positions for so many."""
    positions = getattr(network.config.get_text_config(), "max_position_embeddings", None) or 0
    if positions <= 0:  # T5 and XLNet have no limit.
        return wanted
    # RoBERTa and its relatives count positions from one past the id of their padding.
    table = getattr(getattr(network.base_model, "embeddings", None), "position_embeddings", None)
    padding = getattr(table, "padding_idx", None)
    return min(wanted, positions if padding is None else positions - padding - 1)
