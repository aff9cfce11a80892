"""The version of stylesteer, and of what each stage of a run produces."""

__version__ = "0.2.0"

# Raise a stage's *result version* when a change alters what the stage makes from the same inputs
# and settings. Its jobs then run again, and nothing that it had half done is resumed.
# tests/golden fails if a stage's results move and its version does not.
VERSIONS = {
    "splits": 1,
    "statistics": 1,
    "datastores": 1,
    "adapters": 1,
    "neurons": 1,
    "tuning": 1,
    "outputs": 1,
    "traces": 1,
    "judges": 2,
    "scores": 2,
    "packs": 2,
    "tables": 2,
    "knn_corpora": 1,
    "knn_training": 1,
    "knn_datastores": 1,
    "knn_evaluation": 1,
    "knn_continuations": 2,
    "knn_scores": 2,
    "survey": 1,
}


def versioned(name: str, stage: str) -> str:
    """A name for work in progress, which no other result version of `stage` finds."""
    return name if VERSIONS[stage] == 1 else f"{name}.v{VERSIONS[stage]}"
