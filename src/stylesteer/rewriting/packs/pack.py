"""The Python interface. Everything that can be refused is, before a model loads."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from stylesteer.base.errors import UserError
from stylesteer.base.plugins import load_plugins
from stylesteer.base.settings import check_known, parse
from stylesteer.base.storage import StrPath
from stylesteer.models.families import family_of
from stylesteer.models.hub import fetch, read_config
from stylesteer.models.loaded import Models
from stylesteer.rewriting.packs import models
from stylesteer.rewriting.packs.contents import Contents
from stylesteer.rewriting.packs.examples import check_text, divide
from stylesteer.rewriting.packs.results import Result
from stylesteer.rewriting.packs.settings import (
    DEFAULT_METHOD,
    GivenMethod,
    LearnSettings,
    read_method,
)
from stylesteer.rewriting.selector import check_encoder

if TYPE_CHECKING:
    import pandas as pd


class StylePack:
    """Styles, as one model sees them. Get one from `learn` or `load_pack`."""

    def __init__(self, contents: Contents, model: Any = None, tokenizer: Any = None) -> None:
        self._contents, self._given = contents, (model, tokenizer)
        self._models: dict[str, Models] = {}  # for the latest dtype

    @property
    def styles(self) -> tuple[str, ...]:
        return tuple(self._contents.style_model.styles)

    @property
    def accuracy(self) -> float:
        """How well the styles can be told apart on held-out examples: 50 is chance, 100 always."""
        return self._contents.accuracy

    @property
    def has_examples(self) -> bool:
        return self._contents.style_model.examples is not None

    def __repr__(self) -> str:
        contents, held = self._contents, sum(map(len, self._contents.style_model.examples or ()))
        styles = (f"'{s}' ({n})" for s, n in zip(self.styles, contents.counts, strict=True))
        opposite = " They are opposite opinions, so a rewrite may contradict its source."
        return (
            f"Style pack of {' and '.join(styles)} for {contents.models['model']['name']}. The "
            f"styles are told apart with {contents.accuracy:.0f}% accuracy (chance is 50%)."
            f"{opposite * contents.judge.get('opposite', False)} "
            f"It holds {held or 'none'} of the example sentences."
        )

    def save(self, path: StrPath, *, examples: bool = True) -> None:
        """With `examples=False` the file holds none of your sentences."""
        (self._contents if examples else self._contents.without_examples()).write(path)

    def rewrite(
        self,
        texts: str | Iterable[str],
        to: str,
        method: GivenMethod = DEFAULT_METHOD,
        **settings: Any,
    ) -> list[Result]:
        """One result for each text, in order. `settings` are those of `--set`.

        `method` is a name, or a mapping of a method's keys as config has them.
        """
        texts = [texts] if isinstance(texts, str) else list(texts)
        for number, text in enumerate(texts, 1):
            check_text(text, f"Text {number}")
        return list(self.stream(texts, to, method, **settings))

    def stream(
        self, texts: Iterable[str], to: str, method: GivenMethod = DEFAULT_METHOD, **settings: Any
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
        self, texts: Iterable[str], to: str, given: GivenMethod, values: Mapping[str, Any]
    ) -> Iterator[Result]:
        load_plugins()
        style_model = self._contents.style_model
        target, (method, settings) = (
            style_model.place(to),
            read_method(self._contents, given, values),
        )
        if len(style_model.styles) > 2:
            raise UserError("This pack has more than two styles. Upgrade stylesteer to use it.")
        # A method that chooses can do without: its attempts with examples get the plain prompt.
        shows = any(each.provides == "examples" for each in method.components)
        unlearnt = not all(map(style_model.has, method.artefacts))
        if (shows or unlearnt or method.control == "unrelated") and not self.has_examples:
            name = given if isinstance(given, str) else "The method"
            raise UserError(f"{name} needs example sentences, and this pack was saved without.")

        def results() -> Iterator[Result]:
            pair = style_model.pair(1 - target, target, self._open(settings.dtype), settings.seed)
            from stylesteer.rewriting.packs.restyling import restyle

            yield from restyle(texts, method, pair, settings)

        return results()

    def _open(self, dtype: str) -> Models:
        if dtype not in self._models:
            opened, named = (
                models.open_model(self._contents, *self._given, dtype),
                self._contents.models,
            )
            find_encoder = partial(models.pinned, named["selector"])
            self._models = {dtype: Models(named["model"], lambda: opened, find_encoder)}
        return self._models[dtype]

    def _score_rows(
        self, sources: Iterable[str], outputs: Iterable[str | Result], to: str
    ) -> "pd.DataFrame":
        load_plugins()
        target = self.styles[self._contents.style_model.place(to)]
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
    load_plugins()
    chosen, examples = parse(LearnSettings, settings, "Settings"), divide(styles)
    check_encoder(chosen.selector, [chosen.similarity, chosen.nli, chosen.sts], "Settings")
    check_known("style", descriptions or (), examples, "Descriptions")

    if model is None or isinstance(model, str | Path):
        name = str(model or models.default_model())
        family_of(read_config(name), name)  # before its weights are downloaded
        snapshot = fetch(name)

        from stylesteer.models.language_model import load

        opened, made_with = load(snapshot, chosen.dtype), models.identity(snapshot)
    else:
        opened = models.wrap(model, tokenizer)
        made_with = models.loaded_identity(opened)

    from stylesteer.rewriting.packs.learning import learn_contents

    loaded = Models(made_with, lambda: opened, cache(partial(fetch, chosen.selector)))
    pack = StylePack(learn_contents(examples, descriptions or {}, loaded, chosen), model, tokenizer)
    pack._models = {chosen.dtype: loaded}
    return pack


def load_pack(path: StrPath, model: Any = None, tokenizer: Any = None) -> StylePack:
    """Open a saved pack. `model` is as for `learn`; by default the pack's own is fetched."""
    return StylePack(Contents.read(path), model, tokenizer)
