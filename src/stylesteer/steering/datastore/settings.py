"""How a datastore is searched and mixed in. Imports no torch."""

from typing import Annotated

from pydantic import Field

from stylesteer.base.settings import Settings

# Around the sentences of a store for rewriting, so that its keys are of answers and not of whole
# documents. The prompt starts its answers with the first part.
ANSWER_FRAME = ('Output: "', '"')

# What faiss sets aside on a GPU for its working, once for all of a process's indexes.
FAISS_SCRATCH_MB = 1000

Weight = Annotated[float, Field(ge=0, le=1)]
# A GPU index returns no more.
NeighbourCount = Annotated[int, Field(ge=1, le=2048)]


class RetrievalSettings(Settings):
    """lambda and T default to the values that were tuned for the datastore."""

    weight: Weight | None = Field(default=None, alias="lambda")
    temperature: float | None = Field(default=None, gt=0, alias="T")
    neighbours: NeighbourCount | None = None


class ContrastSettings(RetrievalSettings):
    """The defaults were chosen on Yelp's validation prompts, by benchmarks/continuations.py."""

    weight: Weight = Field(default=0.05, alias="lambda")
    strength: float = Field(default=1, ge=0, le=100)  # of the difference between the neighbours
    frequency: float = Field(default=4, ge=0, le=100)  # of that between the whole stores
    budget: float = Field(default=7, ge=0, le=1000)  # of recent tokens' summed log ratios
    cutoff: Weight = 0.02  # times the model's highest probability, below which none is chosen


class Search(Settings):
    neighbours: NeighbourCount = 1024
    # Stores of fewer keys are searched exactly. Training PQ codes needs about 10,000.
    exact_below: int = Field(default=100_000, ge=1000)
