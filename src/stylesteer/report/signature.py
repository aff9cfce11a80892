"""The notes under every table: what it was made with, and what stood in for what."""

from collections.abc import Iterable, Iterator, Sequence

from stylesteer.base.language_names import ENGLISH, name_of
from stylesteer.base.storage import Header, digest
from stylesteer.corpora.entry import Entry
from stylesteer.models.hub import split_revision
from stylesteer.report.inputs import TableInputs
from stylesteer.scores.standard import MAIN_SCORES, STANDARD

# What Lai et al. measured with.
_PERPLEXITY = "openai-community/gpt2-large"
_CONTENT = ("sentence-transformers/LaBSE", "Elron/bleurt-base-128")
_FIRST_SCORES = (
    "These are scores of stylesteer 0.1.0, which cannot be compared with today's. Unlike the "
    "definitions here, their faithful score leaves fluency out, and their meaning of opposite "
    "opinions also counts shared letters."
)
SAMPLE_WARNING = "This run uses a small model-written sample. Its numbers prove nothing."


def signature(inputs: TableInputs) -> list[str]:
    if inputs.spec.knn:
        return [*_knn_notes(inputs), *caveats(inputs.spec.corpora, inputs.spec.left_out)]
    notes = [f"Signature: {' | '.join(_fields(inputs))}"]
    if inputs.judges and inputs.target.layout != "judges":
        accuracies = (f"{name} {judge['accuracy']:.1f}" for name, judge in inputs.judges.items())
        notes.append(f"The judges' accuracy on held-out text: {', '.join(accuracies)}.")
    if inputs.scores_version == 1:
        notes.append(_FIRST_SCORES)
    notes += _language_notes(inputs)
    return notes + caveats(inputs.spec.benchmarks, inputs.spec.left_out, _stand_in_scorers(inputs))


def caveats(
    entries: Sequence[Entry], left_out: Sequence[str], scorers: Iterable[str] = ()
) -> list[str]:
    """`scorers` are further stand-ins, besides those among the corpora."""
    notes = []
    corpora = [f"{each.corpus} for {each.stand_in_for}" for each in entries if each.stand_in_for]
    if stand_ins := [*corpora, *scorers]:
        notes.append(f"Stand-ins: {'; '.join(stand_ins)}.")
    if left_out:
        notes.append(f"Left out for want of a corpus: {', '.join(left_out)}.")
    if any(file.bundled for each in entries for file in each.files()):
        notes.append(SAMPLE_WARNING)
    return notes


def _scorers(inputs: TableInputs) -> dict[str, Header]:
    """By language and role. A file of scores has one language."""
    found: dict[str, Header] = {}
    for header in (*inputs.headers("scores"), *inputs.headers("rated")):
        judge: Header = next(iter(header["judges"].values()), {})
        found.setdefault(judge.get("language", ENGLISH), header["scorers"])
    return found


def _language_notes(inputs: TableInputs) -> Iterator[str]:
    scorers = _scorers(inputs)
    for language, models in scorers.items():
        if language == ENGLISH:
            continue
        names = [name for name, each in inputs.benchmarks.items() if each.language == language]
        note = f"The text of {', '.join(names)} is in {name_of(language)}."
        if left_out := [each for each in MAIN_SCORES if each.lacks(models)]:
            roles = dict.fromkeys(role for each in left_out for role in each.lacks(models))
            note += (
                f" These scores are left out there: {', '.join(e.label for e in left_out)}. Their "
                "usual models know only English, and config names no others "
                f"({', '.join(roles)}) under languages.{language}."
            )
        if "perplexity" not in models:
            note += " So broken grammar can pass as well-formed. A translation cannot."
        tuned_by = STANDARD.get(inputs.spec.tuned_by)
        if tuned_by and tuned_by.lacks(models):
            note += " Any k is tuned on the joint score there."
        yield note
    if len(scorers) > 1:
        yield (
            "Each language has its own scorers, so compare methods, and not languages. A mean "
            "covers only the directions that have the score."
        )


def _fields(inputs: TableInputs) -> Iterator[str]:
    for model in inputs.headers("model"):
        yield f"model {_pinned(model)}"
    if filters := inputs.headers("filters"):
        yield _data(filters)
    if inputs.files("scores"):
        sizes = inputs.records.groupby(["benchmark", "source", "method"])["id"].nunique()
        yield f"n {'-'.join(map(str, sorted({sizes.min(), sizes.max()})))} a direction"
    elif inputs.files("statistics"):
        yield f"n {inputs.spec.statistics} a style"
    for language, models in _scorers(inputs).items():
        where = "" if language == ENGLISH else f" ({language})"
        yield from (f"{score}{where} {_pinned(model)}" for score, model in models.items())
    if inputs.scores_version:
        yield f"scores version {inputs.scores_version}"
    if inputs.judges:
        yield f"judges {', '.join(dict.fromkeys(map(_judge, inputs.judges.values())))}"
    yield f"seed {inputs.spec.seed}"
    if inputs.spec.seeds and inputs.files("scores"):
        yield f"seeds {', '.join(map(str, inputs.spec.seeds))} for what is random"


def _knn_notes(inputs: TableInputs) -> Iterator[str]:
    bases = {each["name"]: _pinned(each) for each in inputs.headers("bases")}
    fields = [
        f"{each.name} {bases[each.model]}"
        if each.model
        else f"{each.name} {each.layers} x ({each.width} + {each.style_width})"
        for each in inputs.knn.backbones
        if inputs.target.needs
    ]
    counts = ", ".join(f"{split} {n}" for split, n in inputs.knn.documents)
    fields += [_data(inputs.headers("corpora")), f"n {counts}", f"seed {inputs.spec.seed}"]
    yield f"Signature: {' | '.join(fields)}"
    for stored in inputs.headers("judges"):
        judges = (f"{n} {e['accuracy']:.1f} ({_judge(e)})" for n, e in stored["judges"].items())
        scorer = f"Perplexity is by {stored['perplexity']['name']}."
        yield f"The judges' accuracy on held-out text: {', '.join(judges)}. {scorer}"


def _pinned(model: Header) -> str:
    return f"{split_revision(model['name'])[0]}@{model['revision'][:8]}"


def _data(headers: Iterable[Header]) -> str:
    return f"data {digest({each['benchmark']: each['data'] for each in headers})[:12]}"


def _judge(stored: Header) -> str:
    if "encoder" in stored:
        return f"trained with {stored['encoder']['name']}"
    return stored["classifier"]["name"] if "classifier" in stored else "trained"


def _stand_in_scorers(inputs: TableInputs) -> Iterator[str]:
    if trained := [name for name, judge in inputs.judges.items() if "classifier" not in judge]:
        yield f"judges trained by this run, in place of pretrained ones ({', '.join(trained)})"
    for scorers in _scorers(inputs).values():
        yield f"{scorers['similarity']['name']} for the paper's paraphrase model"
        if "perplexity" in scorers and scorers["perplexity"]["name"] != _PERPLEXITY:
            yield f"{scorers['perplexity']['name']} for GPT-2 large"
    content = [name[8:] for name in inputs.measures if name.startswith("content:")]
    if others := [name for name in content if name not in _CONTENT]:
        yield f"{', '.join(others)} for the paper's content scorers"
