"""Build a datastore from plain sentences, and tune it."""

import random
from collections.abc import Iterator, Sequence

from stylesteer.base.progress import progress
from stylesteer.base.storage import Header
from stylesteer.models.language_model import LanguageModel
from stylesteer.steering.datastore.interpolation import Tuned, tune
from stylesteer.steering.datastore.settings import Search
from stylesteer.steering.datastore.states import TokenStates, read, windows
from stylesteer.steering.datastore.store import Datastore, Folder, writing

# Tuning searches the store for each token, so it stops at whichever comes first.
_TUNING_TEXTS, _TUNING_TOKENS = 200, 4000


def read_texts(
    model: LanguageModel, texts: Sequence[str], frame: tuple[str, str] = ("", "")
) -> Iterator[TokenStates]:
    return read(model, windows(model, ((text, 0) for text in texts), frame=frame))


def build(
    model: LanguageModel,
    identity: Header,
    texts: Sequence[str],
    validation: Sequence[str],
    search: Search,
    out: Folder,
    frame: tuple[str, str] = ("", ""),
) -> tuple[Datastore, Tuned | None]:
    """With no `validation`, lambda and T are tuned on texts that may not retrieve themselves."""
    # Repeats are dropped, or a text would retrieve its own copy during tuning.
    texts = list(dict.fromkeys(text.strip() for text in texts if text.strip()))
    random.Random(0).shuffle(texts)
    with writing(out, identity, search) as writer, progress(len(texts), "Reading", "lines") as bar:
        for states in read_texts(model, texts, frame):
            writer.add(states)
            bar.update(int(states.documents[-1]) + 1 - bar.n)
    store = Datastore(out, identity)
    held_out = read_texts(model, _to_tune_on(model, validation or texts), frame)
    return store, tune(model, store, held_out, inside=not validation)


def _to_tune_on(model: LanguageModel, texts: Sequence[str]) -> list[str]:
    """The first texts, up to the limits on texts and tokens."""
    chosen, tokens = [], 0
    for text in texts[:_TUNING_TEXTS]:
        if tokens < _TUNING_TOKENS:
            chosen.append(text)
            tokens += len(model.tokenizer.encode(text, add_special_tokens=False, verbose=False))
    return chosen
