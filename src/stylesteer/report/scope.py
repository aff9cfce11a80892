"""What a table measured, for the top of the report."""

from stylesteer.base.storage import Header
from stylesteer.report.analysis import DIRECTION
from stylesteer.report.inputs import TableInputs


def scope(inputs: TableInputs) -> Header:
    """The paper that it belongs to, its models, and how much text it is of."""
    if inputs.spec.knn:
        models = [f"{e.name} ({e.model or 'trained by this run'})" for e in inputs.knn.backbones]
        size = ""
        if inputs.files("judged"):
            prompts = inputs.frame("judged").drop_duplicates(["corpus", "source", "id"])
            size = f"{len(prompts)} prompts"
        return {"paper": "knn", "models": models if inputs.target.needs else [], "size": size}
    models, size = [each["name"] for each in inputs.headers("model")], ""
    if inputs.target.methods:
        counts = inputs.records.groupby(DIRECTION)["id"].nunique()
        size = f"{counts.sum()} test sentences in {len(counts)} directions"
        if (seeds := inputs.records["seed"].nunique()) > 1:
            size += f", with {seeds} seeds for what is random"
    return {"paper": "sneuron", "models": models, "size": size}
