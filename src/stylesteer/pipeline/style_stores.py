"""A datastore for each style of a benchmark, built with the rewriting model."""

from stylesteer.base.storage import StrPath, replacing
from stylesteer.corpora.stored import Splits
from stylesteer.models.hub import Snapshot
from stylesteer.models.language_model import load
from stylesteer.pipeline.specs import StyleStoresSpec
from stylesteer.rewriting.prompt import ANSWER_FRAME
from stylesteer.steering.datastore.build import build


def write_style_stores(
    spec: StyleStoresSpec, snapshot: Snapshot, splits: Splits, out: StrPath
) -> None:
    model = load(snapshot, spec.dtype)
    with replacing(out) as folder:
        for benchmark, styles in spec.styles.items():
            for style in styles:
                train = splits.texts(benchmark, "train", style, spec.sentences)
                validation = splits.texts(benchmark, "validation", style)
                place = folder / benchmark / style
                build(model, snapshot.identity, train, validation, spec.search, place, ANSWER_FRAME)
