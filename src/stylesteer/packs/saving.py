"""Write a pack so that it shows its text only to those who are meant to see it."""

from dataclasses import replace

from stylesteer.base.storage import Header, StrPath, replacing
from stylesteer.packs.contents import Contents


def save(contents: Contents, path: StrPath, examples: bool) -> None:
    if examples and contents.style_model.examples is not None:
        with replacing(path, private=True) as temporary:
            contents.write(temporary)
    else:
        replace(contents.without_examples(), judge=_hashed(contents.judge)).write(path)


def _hashed(judge: Header) -> Header:
    """The judge of a workflow run spells out the words and word pairs that it was trained on."""
    if not (ngrams := judge.get("trained")) or ngrams.get("hashed"):
        return judge
    from stylesteer.scores.ngrams import hash_of

    terms = map(hash_of, ngrams["vocabulary"])
    # Sorted anew, since the order of the words would help to guess them.
    rows = sorted(zip(terms, ngrams["idf"], ngrams["weights"], strict=True))
    columns = zip(("vocabulary", "idf", "weights"), map(list, zip(*rows, strict=True)), strict=True)
    return judge | {"trained": ngrams | dict(columns) | {"hashed": True}}
