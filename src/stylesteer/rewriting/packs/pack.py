"""The Python interface. Everything that can be refused is, before a model loads."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from stylesteer.base.errors import UserError
from stylesteer.base.settings import parse, unknown
from stylesteer.base.storage import StrPath
from stylesteer.models.families import family_of
from stylesteer.models.hub import fetch, read_config
from stylesteer.rewriting.checks import check_against_model, check_selector
from stylesteer.rewriting.method import EMBEDDING
from stylesteer.rewriting.packs import models
from stylesteer.rewriting.packs.contents import Contents
from stylesteer.rewriting.packs.examples import check_text, divide
from stylesteer.rewriting.packs.results import Result
from stylesteer.rewriting.packs.settings import DEFAULT_METHOD, LearnSettings, read_method

if TYPE_CHECKING:
    import pandas as pd

    from stylesteer.models.language_model import LanguageModel
    from stylesteer.rewriting.selector import Embedder


class StylePack:
    """Two styles, as one model sees them. Get one from `learn` or `load_pack`."""

    def __init__(self, contents: Contents, model: Any = None, tokenizer: Any = None) -> None:
        self._contents, self._given = contents, (model, tokenizer)
        self._opened: dict[str, LanguageModel] = {}  # by dtype

    @property
    def styles(self) -> tuple[str, ...]:
        return tuple(self._contents.styles)

    @property
    def accuracy(self) -> float:
        """How well the styles can be told apart on held-out examples: 50 is chance, 100 always."""
        return self._contents.accuracy

    @property
    def has_examples(self) -> bool:
        return self._contents.examples is not None

    def __repr__(self) -> str:
        contents, held = self._contents, sum(map(len, self._contents.examples or ()))
        styles = (f"'{s}' ({n})" for s, n in zip(contents.styles, contents.counts, strict=True))
        return (
            f"Style pack of {' and '.join(styles)} for {contents.models['model']['name']}. The "
            f"styles are told apart with {contents.accuracy:.0f}% accuracy (chance is 50%). It "
            f"holds {held or 'none'} of the example sentences."
        )

    def save(self, path: StrPath, *, examples: bool = True) -> None:
        """With `examples=False` the file holds none of your sentences."""
        (self._contents if examples else replace(self._contents, examples=None)).write(path)

    def rewrite(
        self, texts: str | Iterable[str], to: str, method: str = DEFAULT_METHOD, **settings: Any
    ) -> list[Result]:
        """One result for each text, in order. `settings` are those of `--set`."""
        texts = [texts] if isinstance(texts, str) else list(texts)
        for number, text in enumerate(texts, 1):
            check_text(text, f"Text {number}")
        return list(self.stream(texts, to, method, **settings))

    def stream(
        self, texts: Iterable[str], to: str, method: str = DEFAULT_METHOD, **settings: Any
    ) -> Iterator[Result]:
        """As `rewrite`, but reads the texts and yields the results a few at a time."""
        return self._stream([texts] if isinstance(texts, str) else texts, to, method, settings)

    def score(
        self, sources: Iterable[str], outputs: Iterable[str | Result], to: str
    ) -> dict[str, float | None]:
        """The mean scores of the outputs. Rows with a blank source are left out."""
        scores = self._score_rows(sources, outputs, to)
        from stylesteer.rewriting.packs.scoring import summary

        return summary(scores)

    def _stream(
        self, texts: Iterable[str], to: str, name: str, values: Mapping[str, Any]
    ) -> Iterator[Result]:
        contents, target = self._contents, self._contents.place(to)
        method, settings = read_method(name, values)
        model_name, shape = contents.models["model"]["name"], models.shape(contents)
        check_against_model(model_name, shape, {name: method}, "Settings")
        # A method that chooses can do without: those of its attempts get the plain prompt.
        needs_examples = method.examples or method.retrieval or method.control == "unrelated"
        if needs_examples and not self.has_examples:
            raise UserError(f"{name} needs example sentences, and this pack was saved without.")

        def results() -> Iterator[Result]:
            if settings.dtype not in self._opened:
                opened = models.open_model(contents, *self._given, settings.dtype)
                self._opened = {settings.dtype: opened}
            from stylesteer.rewriting.packs.restyling import restyle

            embedder = self._embedder if method.needs & EMBEDDING else None
            model = self._opened[settings.dtype]
            yield from restyle(contents, model, embedder, texts, target, method, settings)

        return results()

    def _score_rows(
        self, sources: Iterable[str], outputs: Iterable[str | Result], to: str
    ) -> "pd.DataFrame":
        target = self._contents.place(to)
        before = [sources] if isinstance(sources, str) else list(sources)
        after = [outputs] if isinstance(outputs, str | Result) else list(outputs)
        if len(before) != len(after):
            raise UserError(f"There are {len(before)} sources but {len(after)} outputs.")
        results = [
            replace(output, input=source) if isinstance(output, Result) else Result(source, output)
            for source, output in zip(before, after, strict=True)
        ]
        for number, each in enumerate(results, 1):
            check_text(each.input, f"Source {number}")
            check_text(each.output, f"Output {number}")
        if not (results := [each for each in results if each.input.strip()]):
            raise UserError("There is no text to score.")
        from stylesteer.rewriting.packs.scoring import score_results

        return score_results(self._contents, results, target)

    @cached_property
    def _embedder(self) -> "Embedder":
        from stylesteer.rewriting.selector import Embedder

        return Embedder(models.pinned(self._contents.models["selector"]))


def learn(
    styles: Mapping[str, Iterable[str]],
    model: Any = None,
    tokenizer: Any = None,
    *,
    descriptions: Mapping[str, str] | None = None,
    **settings: Any,
) -> StylePack:
    """Learn two styles from examples of each, which need not be parallel.

    `model` is a Hub id, a folder, or a loaded transformers model with its `tokenizer`, which is
    left as it was found. `descriptions` word a style for the prompt. `settings` are as for `--set`.
    """
    chosen, examples = parse(LearnSettings, settings, "Settings"), divide(styles)
    check_selector(chosen.selector, [chosen.similarity], "Settings")
    if strangers := set(descriptions or ()) - set(examples):
        raise UserError(f"Descriptions: {unknown('style', min(strangers), examples)}")

    if model is None or isinstance(model, str | Path):
        name = str(model or models.default_model())
        family_of(read_config(name), name)  # before its weights are downloaded
        snapshot = fetch(name)

        from stylesteer.models.language_model import load

        opened, made_with = load(snapshot, chosen.dtype), models.identity(snapshot)
    else:
        opened = models.wrap(model, tokenizer)
        name = str(Path(opened.name).resolve()) if Path(opened.name).is_dir() else opened.name
        made_with = {"name": name, "revision": getattr(model.config, "_commit_hash", None)}

    from stylesteer.rewriting.packs.learning import learn_contents

    contents = learn_contents(examples, descriptions or {}, opened, made_with, chosen)
    pack = StylePack(contents, model, tokenizer)
    pack._opened = {chosen.dtype: opened}
    return pack


def load_pack(path: StrPath, model: Any = None, tokenizer: Any = None) -> StylePack:
    """Open a saved pack. `model` is as for `learn`; by default the pack's own is fetched."""
    return StylePack(Contents.read(path), model, tokenizer)
