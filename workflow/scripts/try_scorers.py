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
    from stylesteer.scores.records import open_scorer, score_records
    from stylesteer.scores.score import SCORES

    params, snapshots = snakemake.params, read_snapshots(inputs["models"])
    scorer = open_scorer(params.scorers, inputs)
    scorer.judges, of_knn = (
        fit_judges({name: JudgeSpec(**e) for name, e in specs.items()}, scorer, Splits(inputs[key]))
        for specs, key in [(params.judges, "splits"), (params.knn_judges, "corpora")]
    )
    frames, trials = zip(*(read_frame(p, "trial outputs") for p in inputs["trials"]), strict=True)
    records = score_records(scorer, pd.concat(frames, ignore_index=True), [])
    records = scorer.score(records, map(SCORES.parse, params.further))
    Embedder(snapshots[params.selector])(records["output"].tolist())
    for name in params.backbones:
        load(snapshots[name])
    try_index()
    try_training()

    judges = scorer.judges | {f"{name} (kNN-LM)": each for name, each in of_knn.items()}
    table = summary(snapshots.values(), trials, judges, records, params.offensive, params.left_out)
    write_text(snakemake.output[0], to_markdown(table))
