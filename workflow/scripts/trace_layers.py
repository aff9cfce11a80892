"""Note how far each layer is from the last, at each token of one plain rewrite."""

from stylesteer.pipeline.job import job

with job(snakemake) as inputs:
    from stylesteer.base.storage import write_json
    from stylesteer.corpora.stored import Splits
    from stylesteer.engine.rules.greedy import Greedy
    from stylesteer.models.environment import environment
    from stylesteer.models.language_model import load
    from stylesteer.models.snapshots import read_snapshot
    from stylesteer.rewriting.rewriter import Task
    from stylesteer.rewriting.settings import Generation
    from stylesteer.rewriting.tracing import trace

    snapshot, params = read_snapshot(snakemake.input.model), snakemake.params
    generation, (benchmark, source, _) = Generation(**params.generation), params.direction
    [text] = Splits(inputs["splits"]).texts(benchmark, "test", source, 1)
    found = trace(load(snapshot, generation.dtype), generation, Task(text, *params.words, Greedy()))
    header = {"model": snapshot.identity, "direction": params.direction, "made_with": environment()}
    write_json(snakemake.output[0], "layer trace", header | found)
