"""A style pack in Python. Bad arguments are refused before a model loads."""

import logging
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from stylesteer.base.arrays import Neurons
from stylesteer.base.errors import UserError
from stylesteer.base.plugins import load_plugins
from stylesteer.base.storage import Header, StrPath
from stylesteer.models.loaded import Models
from stylesteer.packs import models, saving
from stylesteer.packs.checkpoints.foldable import read_foldable
from stylesteer.packs.contents import Contents
from stylesteer.packs.examples import check_text
from stylesteer.packs.opinions import judges_of
from stylesteer.packs.results import Result
from stylesteer.packs.settings import HOW_TO_GET_EXAMPLES, GivenMethod, Job, mask_of, read_job
from stylesteer.steering.component import StylePair

if TYPE_CHECKING:
    import pandas as pd

    from stylesteer.packs.restyling import Restyler
    from stylesteer.rewriting.inside import Inside
    from stylesteer.scores.scorer import Scorer

log = logging.getLogger(__name__)

_REMEMBERS = "Its adapters can remember some of the text that they were trained on."
_LEFT_OUT = "Warning: %s is saved without the pack's examples. To keep them, pass examples=True."
_SHOWS_NONE = (
    "Warning: some attempts of this method show example sentences. This pack has none, so they are "
    "made without. %s"
)


class StylePack:
    """Styles, as one model sees them. Get one from `learn` or `load_pack`."""

    def __init__(self, contents: Contents, model: Any = None, tokenizer: Any = None) -> None:
        self._contents, self._given = contents, (model, tokenizer)
        self._models: dict[str, Models] = {}  # for the latest dtype
        self._insides: dict[str, Inside] = {}  # by neuron ranking
        self._file: Path | None = None  # that it was loaded from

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
        counts = zip(self.styles, contents.counts, strict=True)
        *styles, last = (f"'{style}' ({count} sentences)" for style, count in counts)
        opposed = [f"'{s}'" for s in self.styles if contents.judge_of(s).get("opposite")]
        who = "They" if len(opposed) == len(self.styles) else " and ".join(opposed)
        opposite = f" {who} are opposite opinions, so a rewrite may contradict its source."
        adapters = " It has an adapter for each style." if held else f" {_REMEMBERS}"
        return (
            f"Style pack of {', '.join(styles)} and {last} for {contents.models['model']['name']}. "
            f"The styles are told apart with {contents.accuracy:.0f}% accuracy (chance is 50%)."
            f"{opposite * bool(opposed)} "
            f"The pack holds {held or 'none'} of the {sum(contents.counts)} sentences."
            f"{adapters * contents.has_adapters}"
        )

    def save(self, path: StrPath, *, examples: bool | None = None) -> None:
        """The file holds none of your sentences unless `examples` is true, and then only you may
        read it. A pack that is saved over its own file keeps those that the file had."""
        if examples is None and self._file and self.has_examples:
            examples = Path(path).exists() and self._file.exists() and self._file.samefile(path)
            if not examples:
                log.warning(_LEFT_OUT, path)
        saving.save(self._contents, path, bool(examples))
        if self._contents.has_adapters and not examples:
            log.warning("Warning: the pack is saved without examples. %s", _REMEMBERS)

    def export_adapter(self, to: str, folder: StrPath) -> None:
        """Write the adapter toward a style as a new folder, which PEFT loads."""
        place = self._contents.style_model.place(to)
        if not self._contents.has_adapters:
            raise UserError("This pack has no adapter. Learn it with --train.")
        _check_new(Path(folder))
        from stylesteer.packs.exporting import export

        export(self._contents, place, Path(folder))

    def export_checkpoint(
        self,
        to: str,
        folder: StrPath,
        method: GivenMethod | None = None,
        *,
        source: str | None = None,
        dtype: str = "float32",
        **settings: Any,
    ) -> None:
        """Write a plain Hugging Face model with the method in its weights and its chat template.

        `method` is `adapter` by default. `dtype` is the number format of the saved weights. The
        other arguments are as for `rewrite`.
        """
        job = read_foldable(self._contents, to, method, settings, source)
        if dtype not in ("float32", "bfloat16", "float16"):
            raise UserError(f"A checkpoint's dtype is float32, bfloat16 or float16, not {dtype}.")
        _check_new(Path(folder))
        from stylesteer.packs.checkpoints.writing import opened_to_change, write
        from stylesteer.rewriting.candidates import task_for

        # The mask is made in the pack's own number format, by a model that is then let go.
        own = StylePack(self._contents, *self._given)
        task = task_for("", job.method, own._pairs(job, own._open(job.settings.dtype))[0])
        del own
        model = opened_to_change(self._contents, *self._given)
        write(self._contents, model, task, job.settings.instruction, dtype, Path(folder))

    def rewrite(
        self,
        texts: str | Iterable[str],
        to: str,
        method: GivenMethod | None = None,
        *,
        source: str | None = None,
        alternatives: int = 0,
        format: str = "prose",
        keep: str | Iterable[str] = (),
        **settings: Any,
    ) -> list[Result]:
        """One result for each text, in order. `settings` are those of `--set`, such as `strength`.

        `method` is a name, or a mapping of a method's keys as config has them. `source` is the
        texts' style, which is otherwise found for each sentence. `format` is `lines`, `prose`,
        `markdown` or `html`. The terms to `keep` come back exactly as they are.
        """
        texts = [texts] if isinstance(texts, str) else list(texts)
        job = read_job(self._contents, to, method, settings, source, alternatives, format, keep)
        for number, text in enumerate(texts, 1):
            check_text(text, f"Text {number}", job.longest_text)
        return list(self._restyler(job).texts(texts))

    def stream(
        self,
        texts: Iterable[str],
        to: str,
        method: GivenMethod | None = None,
        *,
        source: str | None = None,
        alternatives: int = 0,
        format: str = "prose",
        keep: str | Iterable[str] = (),
        **settings: Any,
    ) -> Iterator[Result]:
        """As `rewrite`, but reads the texts and yields the results a few at a time."""
        job = read_job(self._contents, to, method, settings, source, alternatives, format, keep)

        def results() -> Iterator[Result]:
            yield from self._restyler(job).texts([texts] if isinstance(texts, str) else texts)

        return results()

    def score(
        self, sources: Iterable[str], outputs: Iterable[str | Result], to: str
    ) -> dict[str, float | None]:
        """The mean scores of the outputs. Rows with a blank source are left out."""
        scores = self._score_rows(sources, outputs, to)
        from stylesteer.packs.scoring import summary

        return summary(scores)

    def masks(self, ranking: str = "sneuron") -> dict[str, Neurons]:
        """Each style's neurons, as booleans of the shape [layers, FFN width]."""
        return {style: mask.copy() for style, mask in self._inside(ranking).masks.items()}

    def neurons(self, ranking: str = "sneuron") -> list[dict[str, Any]]:
        """A description of each of those neurons, as `stylesteer neurons --json` prints it."""
        inside = self._inside(ranking)
        with models.evaluating(inside.models.language):
            return inside.neurons

    def _inside(self, ranking: str = "sneuron") -> "Inside":
        if ranking not in self._insides:
            mask = mask_of(self._contents, ranking)
            from stylesteer.rewriting.inside import Inside

            self._insides[ranking] = Inside(self._contents.style_model, self._open_as_saved(), mask)
        return self._insides[ranking]

    def _open_as_saved(self) -> Models:
        return self._open(self._contents.settings.get("dtype", "auto"))

    def _restyler(self, job: Job) -> "Restyler":
        """Loads the model."""
        opened = self._open(job.settings.dtype)
        _ = opened.language  # A wrong model is refused before the engine is imported.
        from stylesteer.packs.restyling import Restyler

        if not self.has_examples and any(
            e.provides == "examples" for e in job.method.all_components
        ):
            log.warning(_SHOWS_NONE, HOW_TO_GET_EXAMPLES)
        return Restyler(job, self._pairs(job, opened))

    def _pairs(self, job: Job, opened: Models) -> list[StylePair]:
        opposite, seed = bool(self._judges[self.styles[job.target]]["opposite"]), job.settings.seed
        pair = self._contents.style_model.pair
        pairs = (pair(each, job.target, opened, seed, opposite) for each in job.sources)
        shown = job.settings.demonstrations.get(self.styles[job.target], ())
        return [replace(e, demonstrations=shown, courtesies=job.settings.courtesies) for e in pairs]

    @cached_property
    def _judges(self) -> dict[str, Header]:
        return judges_of(self._contents)

    def _open(self, dtype: str) -> Models:
        """Each of the models is loaded when it is first used."""
        if dtype not in self._models:
            named = self._contents.models
            load = partial(models.open_model, self._contents, *self._given, dtype)
            find_encoder = partial(models.pinned, named["selector"])
            find_checker = partial(models.find_checker, named["checker"])
            self._models = {dtype: Models(named["model"], load, find_encoder, find_checker)}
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
        from stylesteer.packs.scoring import score_results

        return score_results(self._scorer, results, target)

    @cached_property
    def _scorer(self) -> "Scorer":
        from stylesteer.packs.scoring import scorer_of

        return scorer_of(self._contents, self._judges)


def _check_new(folder: Path) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise UserError(f"{folder} is not an empty folder. Name a new one.")
