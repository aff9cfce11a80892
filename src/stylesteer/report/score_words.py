"""Each built-in score in a sentence, so that a table can be read without the manual."""

from collections.abc import Collection

_IF_SUCCESSFUL = "if it is well-formed and has moved into the target style, and 0 otherwise"
_DEFINITIONS = {
    "faithful": f"The faithful score is a rewrite's meaning times its fluency {_IF_SUCCESSFUL}.",
    "joint": f"The joint score gives a rewrite its content similarity {_IF_SUCCESSFUL}.",
    "accuracy": (
        "Style accuracy is the percentage of rewrites that the judge, a style classifier, puts in "
        "the target style."
    ),
    "meaning": "The meaning score, from 0 to 100, is how well a rewrite says what its source says.",
    "fluency": "Fluency, from 0 to 100, is how well a rewrite's words fit together, for its style.",
    "similarity": (
        "Content similarity is 100 times the cosine between the sentence embeddings of a rewrite "
        "and its source."
    ),
    "perplexity": (
        "Perplexity is how surprised a language model is by a rewrite. Lower is more fluent, but "
        "repetition is low too."
    ),
    "copy_rate": "The copy rate is the percentage of rewrites that equal their source.",
}
_WELL_FORMED = (
    "A well-formed rewrite is not empty, cut off, repetitive, far too long, gibberish or off-topic."
)


def definitions(scores: Collection[str]) -> list[str]:
    """One note, or none if no score needs it."""
    sentences = [text for score, text in _DEFINITIONS.items() if score in scores]
    sentences += [_WELL_FORMED] * bool({"faithful", "joint"} & {*scores})
    return [" ".join(sentences)] if sentences else []
