"""Run every scorer on the trial outputs, check the judges, and write up what was found."""

from stylesteer.pipeline.job import job

with job(snakemake) as inputs:
    import pandas as pd

    from stylesteer.base.storage import read_frame, write_text
    from stylesteer.corpora.stored import Splits
    from stylesteer.knnlm.trials import try_index, try_training
    from stylesteer.models.encoder import Embedder
    from stylesteer.models.language_model import load
    from stylesteer.models.snapshots import read_snapshots
    from stylesteer.report.formats import to_markdown
    from stylesteer.report.preflight import summary
    from stylesteer.scores.judge_fitting import JudgeSpec, fit_judges
    from stylesteer.scores.records import open_scorers
    from stylesteer.scores.score import SCORES
    from stylesteer.scores.trial import try_scores

    params, snapshots = snakemake.params, read_snapshots(inputs["models"])
    scorers = open_scorers(params.scorers, inputs)
    specs, knn_specs = (
        {name: JudgeSpec(**each) for name, each in given.items()}
        for given in (params.judges, params.knn_judges)
    )
    frames, trials = zip(*(read_frame(p, "trial outputs") for p in inputs["trials"]), strict=True)
    outputs, further = pd.concat(frames, ignore_index=True), [*map(SCORES.parse, params.further)]
    judges, records = try_scores(specs, scorers, Splits(inputs["splits"]), outputs, further)
    of_knn = fit_judges(knn_specs, scorers["en"], Splits(inputs["corpora"]))
    for name in params.selector.splitlines():
        Embedder(snapshots[name])(records["output"].tolist())
    for name in params.backbones:
        load(snapshots[name])
    try_index()
    try_training()

    judges |= {f"{name} (kNN-LM)": each for name, each in of_knn.items()}
    table = summary(snapshots.values(), trials, judges, records, params.offensive, params.left_out)
    write_text(snakemake.output[0], to_markdown(table))
