"""The settings of `learn` and `rewrite`, as `--set` and keyword arguments give them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Annotated, Any, cast

from pydantic import Field, NonNegativeInt, PositiveInt

from stylesteer.base.errors import UserError
from stylesteer.base.plugins import load_plugins
from stylesteer.base.settings import Dtype, Settings, check_known, parse
from stylesteer.files.documents.parsing import LONGEST_DOCUMENT, Parser
from stylesteer.files.source import LONGEST_TEXT
from stylesteer.packs.contents import Contents
from stylesteer.rewriting.built_in import built_in_methods
from stylesteer.rewriting.checks.reasons import DEFAULT_CHECKER
from stylesteer.rewriting.method import Method
from stylesteer.rewriting.selector import DEFAULT_ENCODER
from stylesteer.rewriting.settings import Generation
from stylesteer.scores.score import DEFAULT_MODELS
from stylesteer.steering.component import COMPONENTS, Demonstrations
from stylesteer.steering.components.mask import Deactivation
from stylesteer.steering.ranking import RANKINGS

_MOST_ALTERNATIVES = 10
HOW_TO_GET_EXAMPLES = (
    "Learn the pack again with --examples, or in Python learn it and save it with examples=True."
)
# A method's name, or its keys as config has them.
GivenMethod = str | Mapping[str, Any]


class LearnSettings(Settings):
    selector: str = DEFAULT_ENCODER
    checker: str = DEFAULT_CHECKER
    similarity: str = "sentence-transformers/all-MiniLM-L6-v2"
    perplexity: str = "openai-community/gpt2"
    nli: str = DEFAULT_MODELS["nli"]
    sts: str = DEFAULT_MODELS["sts"]
    fluency: str = DEFAULT_MODELS["fluency"]
    opposite: bool | None = None  # whether the styles are opposite opinions; found out if None
    statistics: PositiveInt = 600  # sentences of each style
    adapter: PositiveInt = 400  # sentences of each style, from which it writes pairs to train on
    fit: tuple[str, ...] = ()  # the artefacts from gradients to learn too, such as attribution
    dtype: Dtype | None = None  # `fastest`, unless the model is too small to gain by it


class RewriteSettings(Generation):
    seed: NonNegativeInt = 0
    batch_size: PositiveInt | None = None
    # A line of up to this many characters is rewritten whole, as a benchmark's are.
    split_above: NonNegativeInt = 0
    # Whether the checker reads the outputs of a method that does not choose with it.
    entailment: bool = True
    # Sentences in any other are left alone. By default, those of the pack's examples.
    languages: tuple[Annotated[str, Field(pattern="^[a-z]{2,3}$")], ...] = ()
    # By target style: sentences and their rewrites, which the model is shown as earlier turns.
    demonstrations: dict[str, Demonstrations] = Field(default_factory=dict)
    # Phrases that only set a tone. The checks read a sentence without them.
    courtesies: tuple[Annotated[str, Field(min_length=1)], ...] = ()


@dataclass(frozen=True)
class Job:
    """What a rewrite is asked for, checked against its pack."""

    target: int  # the places of the styles
    sources: tuple[int, ...]
    method: Method
    settings: RewriteSettings
    alternatives: int
    parser: Parser

    @property
    def longest_text(self) -> int:
        return LONGEST_TEXT if self.parser.format in ("lines", "prose") else LONGEST_DOCUMENT


def read_job(
    contents: Contents,
    to: str,
    method: GivenMethod | None,
    values: Mapping[str, Any],
    source: str | None = None,
    alternatives: int = 0,
    format: str = "prose",
    keep: str | Iterable[str] = (),
) -> Job:
    load_plugins()
    styles = contents.style_model
    target, (chosen, settings) = styles.place(to), read_method(contents, method, values)
    _check_learnt(contents, chosen, method_name(contents, method))
    if type(alternatives) is not int or not 0 <= alternatives <= _MOST_ALTERNATIVES:
        raise UserError(f"Ask for 0 to {_MOST_ALTERNATIVES} alternatives, not {alternatives!r}.")
    if alternatives and not chosen.choose:
        raise UserError("This method makes one candidate. For alternatives, use the default one.")
    places = range(len(styles.styles)) if source is None else [styles.place(source)]
    if not (sources := tuple(each for each in places if each != target)):
        raise UserError(f"'{to}' is both the source style and the target. Name two styles.")
    parser = Parser(format, (keep,) if isinstance(keep, str) else tuple(keep))
    return Job(target, sources, chosen, settings, alternatives, parser)


def default_method(contents: Contents) -> str:
    if contents.settings.get("demonstrations"):
        return "demonstrated"
    return "adapter+checked" if contents.has_adapters else "checked"


def method_name(contents: Contents, given: GivenMethod | None) -> str:
    """For messages."""
    if given is None:
        return default_method(contents)
    return given if isinstance(given, str) else "The method"


def read_method(
    contents: Contents, given: GivenMethod | None, values: Mapping[str, Any]
) -> tuple[Method, RewriteSettings]:
    """Give each value to the first part of the method that has its key."""
    stored = {} if given is None else contents.methods  # A stored one must not hide the default.
    if given is None:
        given = default_method(contents)
    where = f"Settings of {given if isinstance(given, str) else 'the method'}"
    if isinstance(given, str):
        named = {**built_in_methods(), **stored}
        check_known("method", [given], set(named) - {"reference"})
        given = named[given]
    method = parse(Method, given, where)
    if method.control == "reference":
        raise UserError(f"{where}: the control `reference` needs a benchmark's human rewrites.")
    if method.outputs:
        raise UserError(
            f"{where}: this method only reads finished outputs from a file, so it cannot rewrite "
            "new text. `stylesteer score` scores such a file."
        )

    keys, general = method.model_dump(), dict(contents.settings)
    owners = dict.fromkeys(RewriteSettings.by_key(), general)
    if not (method.choose or method.control):
        own = ["repetition_penalty"] if method.repetition_penalty else []
        owners |= dict.fromkeys([*COMPONENTS, *own], keys)
    if mask := keys.get("mask"):
        owners |= {key: mask["ranking"] for key in mask["ranking"] if key != "name"}
    for part in reversed(["choose", *sorted(each.name for each in method.components), "decoding"]):
        owners |= {key: keys[part] for key in keys[part] or () if key not in ("name", "rounds")}
    # A mask's dump leaves these out while it does not use them. A pack tunes on no `grid`.
    for key in ("scale", "shuffle") if mask else ():
        owners.setdefault(key, keys["mask"])
    check_known("key", values, owners, where)
    for key, value in values.items():
        owners[key][key] = value

    method = parse(Method, keys, where)
    method.check(contents.shape, f"{where}, with {contents.models['model']['name']}")
    return method, parse(RewriteSettings, general, where)


def mask_of(contents: Contents, ranking: str) -> Deactivation:
    """The mask of a ranking, if the pack has what that needs."""
    load_plugins()
    check_known("neuron ranking", [ranking], RANKINGS)
    method = parse(Method, {"mask": {"ranking": ranking}}, "The ranking")
    _check_learnt(contents, method, ranking)
    return cast(Deactivation, method.components[0])


def _check_learnt(contents: Contents, method: Method, name: str) -> None:
    styles = contents.style_model
    unlearnt = [kind for kind in method.artefacts if not styles.has(kind)]
    if any(kind.trained for kind in unlearnt):
        raise UserError(f"{name} needs an adapter, and this pack has none. Learn it with --train.")
    for kind in unlearnt:
        if kind.gradients:
            raise UserError(
                f"{name} needs gradients that this pack lacks. Learn it with --fit {kind.name}."
            )
    # A method that chooses can do without: its attempts with examples get the plain prompt.
    shows = any(each.provides == "examples" for each in method.components)
    if (shows or unlearnt or method.control == "unrelated") and styles.examples is None:
        raise UserError(
            f"{name} needs example sentences, and this pack has none. {HOW_TO_GET_EXAMPLES}"
        )
