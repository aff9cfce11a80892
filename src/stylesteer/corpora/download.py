"""Download a corpus's files and Hub datasets, so that reading it needs no network."""

from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from stylesteer.base.errors import UserError
from stylesteer.base.retrying import retried
from stylesteer.base.storage import write_frame
from stylesteer.corpora.sources import Dataset, File, HubDataset
from stylesteer.files.headers import UnknownColumn


def download(file: File, destination: Path) -> None:
    """`destination` appears only once the whole of it has the right checksum."""
    import pooch

    by_hand = f"or put your own copy at {file.path} under data_dir"
    if not file.url:
        raise UserError(f"{file.path} has no url. Add one to the benchmark, {by_hand}.")
    checksum, place = f"sha256:{file.sha256}", (destination.name, destination.parent)
    try:
        retried(partial(pooch.retrieve, file.url, checksum, *place))
    except OSError as error:  # The errors of requests are OSErrors too.
        raise UserError(
            f"Could not download {file.url}: {error}\nCheck the connection and the disk, {by_hand}."
        ) from None
    except ValueError:
        raise UserError(
            f"The download of {file.url} does not have the sha256 {file.sha256}, so it was "
            f"discarded. Try again, {by_hand}."
        ) from None


def download_dataset(wanted: Dataset, destination: Path) -> None:
    """Store its columns as text, with the commit that they are from."""
    import pandas as pd

    hub = wanted.hub
    try:
        dataset, revision = retried(partial(_load, hub))
    except Exception as error:  # datasets, the Hub client and httpx share no base class.
        raise UserError(
            f"Could not load the dataset '{hub.path}': {error}\nCheck its path, name and split, "
            "and the connection. A gated dataset needs `hf auth login`."
        ) from None
    for column in wanted.columns:
        if column not in dataset.column_names:
            raise UnknownColumn(hub.path, column, dataset.column_names)
    cells = {column: _texts(dataset, column) for column in wanted.columns}
    header = hub.model_dump() | {"revision": revision}
    write_frame(destination, "dataset", pd.DataFrame(cells), header)


def _texts(dataset: Any, column: str) -> list[str]:
    # As one of Python's floats, a float32's 0.9 would be written 0.8999999761581421.
    narrow = {"float32": np.float32, "float16": np.float16}
    kind = narrow.get(getattr(dataset.features[column], "dtype", ""), str)
    return ["" if cell is None else str(kind(cell)).strip() for cell in dataset[column][:]]


def _load(hub: HubDataset) -> tuple[Any, str | None]:
    import datasets
    import huggingface_hub

    revision = hub.revision
    if not Path(hub.path).is_dir() and not huggingface_hub.constants.HF_HUB_OFFLINE:
        revision = huggingface_hub.dataset_info(hub.path, revision=revision).sha
    dataset = datasets.load_dataset(hub.path, hub.name, split=hub.split, revision=revision)
    return dataset.flatten(), revision
