"""Trained networks on disk, and reading documents with one."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
import torch
import transformers

from stylesteer.base.progress import progress
from stylesteer.base.storage import Header, StrPath, read_arrays, write_arrays
from stylesteer.knnlm.networks import AdaptedNetwork, PaperNetwork, StyleNetwork
from stylesteer.knnlm.settings import Backbone, Variant
from stylesteer.models.hub import Snapshot
from stylesteer.models.language_model import LanguageModel, load_pretrained
from stylesteer.models.precision import default_device
from stylesteer.models.snapshots import check_made_by
from stylesteer.steering.datastore.states import TokenStates, Window, read, windows

NETWORK_FORMAT = "style model"  # the label that stored networks carry


def weights_file(folder: StrPath, variant: Variant) -> Path:
    return Path(folder, f"{variant.name}.safetensors")


@dataclass
class TrainedNetwork:
    network: StyleNetwork
    backbone: Backbone
    base: Snapshot | None  # of a pretrained backbone
    vocabulary: list[str]  # empty for a pretrained backbone
    identity: Header

    @classmethod
    def new(
        cls, backbone: Backbone, styled: bool, base: Snapshot | None, vocabulary: list[str]
    ) -> "TrainedNetwork":
        network: StyleNetwork
        if base:
            parts = load_pretrained(transformers.AutoModelForCausalLM, base, dtype=torch.float32)
            network = AdaptedNetwork(LanguageModel(*parts, base.name), backbone, styled)
        else:
            network = PaperNetwork(backbone, vocabulary, styled)
        return cls(network.eval(), backbone, base, vocabulary, {})

    @classmethod
    def open(cls, path: Path, base: Snapshot | None) -> "TrainedNetwork":
        arrays, header = read_arrays(path, NETWORK_FORMAT)
        if base:
            check_made_by(base, header["base"], path)
        backbone = Backbone.model_validate(header["backbone"])
        model = cls.new(backbone, header["styled"], base, header["vocabulary"])
        weights = {name: torch.from_numpy(array) for name, array in arrays.items()}
        model.network.load_state_dict(weights, strict=False)
        model.network.to(default_device())
        model.identity = header["model"]
        return model

    def save(self, path: Path, name: str, losses: list[float]) -> None:
        arrays = {key: each.detach().cpu().numpy() for key, each in self.network.trained().items()}
        revision = hashlib.sha256((self.base.revision if self.base else "").encode())
        for array in arrays.values():
            revision.update(array.tobytes())
        header = {
            "model": {"name": name, "revision": revision.hexdigest()},
            "backbone": self.backbone.model_dump(),
            "styled": self.network.style is not None,
            "base": self.base and self.base.identity,
            "vocabulary": self.vocabulary,
            "validation_losses": losses,
        }
        write_arrays(path, NETWORK_FORMAT, arrays, header)

    @property
    def model(self) -> LanguageModel:
        return self.network.model

    def windows(self, documents: pd.DataFrame) -> Iterator[Window]:
        styled = zip(documents["text" if self.base else "words"], documents["value"], strict=True)
        return windows(self.model, styled, self.backbone.context)

    def read(self, documents: pd.DataFrame) -> Iterator[TokenStates]:
        with progress(len(documents), f"Reading with {self.backbone.name}", "documents") as bar:
            for states in read(self.model, self.windows(documents)):
                yield states
                bar.update(int(states.documents[-1]) + 1 - bar.n)
