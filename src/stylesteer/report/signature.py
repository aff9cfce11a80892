"""The notes under every table: what it was made with, and what stood in for what."""

from collections.abc import Iterable, Iterator, Sequence

from stylesteer.base.storage import digest
from stylesteer.corpora.entry import Entry
from stylesteer.report.evidence import Evidence

# What Lai et al. measured with.
_PERPLEXITY = "openai-community/gpt2-large"
_CONTENT = ("sentence-transformers/LaBSE", "Elron/bleurt-base-128")
SAMPLE_WARNING = "This run uses a small model-written sample. Its numbers prove nothing."


def signature(evidence: Evidence) -> list[str]:
    notes = [f"Signature: {' | '.join(_fields(evidence))}"]
    if evidence.judges and evidence.target.layout != "judges":
        accuracies = (f"{name} {judge['accuracy']:.1f}" for name, judge in evidence.judges.items())
        notes.append(f"The judges' accuracy on held-out text: {', '.join(accuracies)}.")
    spec = evidence.spec
    return notes + caveats(spec.benchmarks, spec.left_out, _stand_in_scorers(evidence))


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


def _fields(evidence: Evidence) -> Iterator[str]:
    if evidence.model:
        yield f"model {evidence.model.name}@{evidence.model.revision[:8]}"
    yield f"data {digest({name: each['data'] for name, each in evidence.filters.items()})[:12]}"
    if evidence.files("scores"):
        sizes = evidence.records.groupby(["benchmark", "source", "method"]).size()
        yield f"n {'-'.join(map(str, sorted({sizes.min(), sizes.max()})))} a direction"
    elif evidence.files("statistics"):
        yield f"n {evidence.spec.statistics} a style"
    for score, model in evidence.scorers.items():
        yield f"{score} {model['name']}@{model['revision'][:8]}"
    if evidence.judges:
        names = (
            each.get("classifier", {"name": "trained"})["name"] for each in evidence.judges.values()
        )
        yield f"judges {', '.join(dict.fromkeys(names))}"
    yield f"seed {evidence.spec.seed}"


def _stand_in_scorers(evidence: Evidence) -> Iterator[str]:
    if trained := [name for name, judge in evidence.judges.items() if "classifier" not in judge]:
        yield f"trained TF-IDF judges for pretrained classifiers ({', '.join(trained)})"
    if scorers := evidence.scorers:
        yield f"{scorers['similarity']['name']} for the paper's paraphrase model"
        if scorers["perplexity"]["name"] != _PERPLEXITY:
            yield f"{scorers['perplexity']['name']} for GPT-2 large"
    content = [name[8:] for name in evidence.measures if name.startswith("content:")]
    if others := [name for name in content if name not in _CONTENT]:
        yield f"{', '.join(others)} for the paper's content scorers"
