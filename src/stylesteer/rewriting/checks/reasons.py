"""Every reason to doubt a rewrite, in the words of a flag."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from stylesteer.base.shorthand import spelt_out
from stylesteer.rewriting.checks import qualifiers, wording
from stylesteer.rewriting.checks.courtesies import without_courtesies
from stylesteer.rewriting.checks.facts import lost_facts, unmatched
from stylesteer.scores.form import surface_flaw, words
from stylesteer.steering.component import StylePair

# Of another family than the NLI model of the meaning score, which must not pick what it scores.
DEFAULT_CHECKER = "cross-encoder/nli-MiniLM2-L6-H768"
LEAST_ENTAILMENT = 0.6
CHANGED = "meaning may have changed"


@dataclass(frozen=True)
class Candidate:
    source: str
    output: str
    cut: bool
    pair: StylePair


@dataclass(frozen=True)
class Verdict:
    reasons: tuple[str, ...]
    entailment: float = 1  # where it was not measured


def verdicts(
    candidates: Sequence[Candidate], is_name: Callable[[str], bool], least_entailment: float | None
) -> list[Verdict]:
    """With no `least_entailment`, only flaws and lost facts count. With one, so does wording."""
    # Before courtesies are taken out: a candidate that ran on was stopped in mid-sentence.
    flaws = [surface_flaw(each.source, each.output, each.cut) for each in candidates]
    candidates = [*map(_without_courtesies, candidates)]
    entailments = _entailments(candidates) if least_entailment else {}
    found = []
    for each, flaw in zip(candidates, flaws, strict=True):
        reasons = _cheap_reasons(each, flaw, is_name, basic=least_entailment is None)
        entailment = entailments.get(id(each), 1)
        reasons += [CHANGED] * (entailment < (least_entailment or 0))
        found.append(Verdict(tuple(reasons), entailment))
    return found


def _without_courtesies(candidate: Candidate) -> Candidate:
    texts, phrases = (candidate.source, candidate.output), candidate.pair.courtesies
    source, output = (without_courtesies(each, phrases) for each in texts)
    return replace(candidate, source=source, output=output)


def _cheap_reasons(
    candidate: Candidate, flaw: str, is_name: Callable[[str], bool], basic: bool
) -> list[str]:
    source, output = candidate.source, candidate.output
    if flaw == "empty":
        return [flaw]
    lost = lost_facts(source, output, is_name)
    if basic:
        return [*filter(None, [flaw]), *_listed("lost", lost)]
    lost += [e for e in unmatched(source, output) if e not in map(str.casefold, lost)]
    states = not candidate.pair.opposite  # An opinion is often turned round with a "not".
    kinds = qualifiers.UNITS + qualifiers.STATEMENTS * states
    kinds += qualifiers.HEDGES * (states and "?" not in source)  # In a request they are manners.
    dropped, added = qualifiers.changes(source, output, kinds)
    changes = {
        flaw: bool(flaw),
        "negation changed": states and wording.changes_negation(source, output),
        "who does what changed": wording.changes_roles(source, output),
        "became a question": wording.only_asks(source, output),
        "stray Title Case": wording.has_title_case(source, output, is_name),
    }
    return [
        *(reason for reason, found in changes.items() if found),
        *_listed("lost", lost + dropped),
        *_listed("invented", unmatched(output, source) + wording.new_gaps(source, output) + added),
    ]


def _entailments(candidates: Sequence[Candidate]) -> dict[int, float]:
    """The lower of the two directions, by each candidate's id."""
    wanted = [e for e in candidates if e.output.strip() and not _has_same_words(e)]
    wanted = [each for each in wanted if not each.pair.opposite]
    if not wanted or not (checker := wanted[0].pair.models.checker):
        return {}
    from stylesteer.models.entailment import entailments

    pairs = [(spelt_out(each.source), spelt_out(each.output)) for each in wanted]
    return dict(zip(map(id, wanted), entailments(checker, pairs).min(0).tolist(), strict=True))


def _has_same_words(candidate: Candidate) -> bool:
    """The checker need not be asked, and it often doubts that a request entails itself."""
    source, output = candidate.source, candidate.output
    same = words(spelt_out(source)) == words(spelt_out(output))
    return same and ("?" in output or "?" not in source)


def _listed(verb: str, things: list[str]) -> list[str]:
    return [f"{verb} {', '.join(dict.fromkeys(things))}"] if things else []
