"""Train an adapter toward each style, on pairs that are given or that the model writes.

A real sentence and its checked rewrite teach both styles. Read backward they are a
back-translation, whose answer is real text. Read forward they are the model's own best work.
"""

import stat
from collections.abc import Collection, Mapping, Sequence
from dataclasses import astuple, dataclass
from itertools import cycle, permutations
from pathlib import Path

from stylesteer.base.errors import UserError
from stylesteer.base.progress import progress
from stylesteer.base.settings import limit
from stylesteer.base.storage import digest
from stylesteer.base.versions import versioned
from stylesteer.engine.loop import Engine
from stylesteer.models.language_model import LanguageModel
from stylesteer.models.loaded import Models
from stylesteer.rewriting.answer_loss import example
from stylesteer.rewriting.built_in import built_in_methods
from stylesteer.rewriting.candidates import Input, rewrite_all
from stylesteer.rewriting.choosing import source_style
from stylesteer.rewriting.prompt import EditorPrompt
from stylesteer.rewriting.rewriter import Rewriter
from stylesteer.rewriting.saved import SavedCompletions
from stylesteer.rewriting.settings import Generation
from stylesteer.rewriting.style_model import StyleModel
from stylesteer.scores.form import words
from stylesteer.steering import lora
from stylesteer.steering.components.adapter import AdapterWeights

# The selector's rating below which a rewrite serves only as a back-translation.
_GOOD_STYLE = 0.6
EPOCHS = 2
# Of one adapter, over all epochs. It keeps training to minutes.
MOST_TOKENS = 40_000


@dataclass(frozen=True)
class Pair:
    """A text and its rewrite, with the places of their styles."""

    source: int
    target: int
    text: str
    rewrite: str


@dataclass(frozen=True)
class Teacher:
    style_model: StyleModel
    models: Models
    generation: Generation
    seed: int = 0
    opinions: Collection[str] = ()  # the styles that have an opposite
    folder: Path | None = None  # for work in progress

    def teach(self, pairs: Sequence[Pair] | None = None) -> None:
        """Gives the style model its adapters."""
        lora.check_trainable(self.models.language)
        pairs = self.written_pairs() if pairs is None else pairs
        model = self.models.trainable()
        plans = [self._steps(model, pairs, place) for place in range(len(self.style_model.styles))]
        with progress(sum(map(len, plans)), "Training", "steps") as bar:
            for place, steps in enumerate(plans):
                examples = [[*map(astuple, batch)] for batch in steps]
                name = digest([self.models.identity, model.precision, self.seed, examples])
                file = f"{versioned(name, 'adapters')}.checkpoint"
                checkpoint = self.folder and self.folder / file
                arrays = lora.train(model, steps, self.seed, checkpoint, bar.update)
                self.style_model.arrays[AdapterWeights.name, place] = arrays

    def written_pairs(self) -> list[Pair]:
        styles, method = self.style_model, built_in_methods()["pair-writer"]
        count, inputs = limit(styles.sentences.get(AdapterWeights.sentences, "all")), []
        for source, texts in enumerate(styles.examples or ()):
            others = [
                styles.pair(source, target, self.models, self.seed, name in self.opinions)
                for target, name in enumerate(styles.styles)
                if target != source
            ]
            inputs += [Input(t, method, e) for t, e in zip(texts[count], cycle(others))]
        language = self.models.language
        made_with = [self.models.identity["revision"], language.precision]
        saved = None
        if self.folder:
            # The completions are rewrites of the user's sentences.
            (completions := self.folder / "completions").mkdir(parents=True, exist_ok=True)
            completions.chmod(stat.S_IRWXU)
            saved = SavedCompletions(completions, made_with)
        engine = Engine(language, backend=self.generation.backend)
        rewriter = Rewriter(engine, self.generation, saved)
        with progress(len(inputs) * len(method.attempts), "Writing pairs", "outputs") as bar:
            outputs = [each.output for each in rewrite_all(rewriter, inputs, bar.update)]

        self.models.embed(outputs)
        pairs = []
        for each, output in zip(inputs, outputs, strict=True):
            if words(output) != words(each.text):
                places = each.pair.source.place, each.pair.target.place
                pairs.append(Pair(*places[::-1], output, each.text))
                if source_style(output, each.pair) >= _GOOD_STYLE:
                    pairs.append(Pair(*places, each.text, output))
        self.models.embed.forget()
        return pairs

    def _steps(
        self, model: LanguageModel, pairs: Sequence[Pair], target: int
    ) -> list[list[lora.Example]]:
        descriptions = self.style_model.descriptions
        prompts = [
            EditorPrompt(model.tokenizer, self.generation.instruction, each, descriptions[target])
            for each in descriptions
        ]
        own = (each for each in pairs if each.target == target)
        found = (example(model, prompts[each.source], each.text, each.rewrite) for each in own)
        examples = [each for each in found if each]
        if not examples:
            raise UserError(
                f"There are no pairs to train toward '{self.style_model.styles[target]}' on: no "
                f"rewrite by {model.name} kept its meaning. Give pairs, or use a larger model."
            )
        steps, spent = [], 0
        for batch in lora.batches(examples, EPOCHS, self.seed):
            if spent < MOST_TOKENS:
                steps.append(batch)
                spent += sum(len(each.rest) + len(each.answer) for each in batch)
        return steps


def given_pairs(rows: Sequence[Mapping[str, str]], styles: Sequence[str]) -> list[Pair]:
    """Each row has one text in two or more styles."""
    return [
        Pair(styles.index(source), styles.index(target), row[source], row[target])
        for row in rows
        for source, target in permutations(row, 2)
    ]
