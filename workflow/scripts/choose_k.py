"""Choose k and the scale for each direction, from the scores on validation."""

from stylesteer.pipeline.job import job

with job(snakemake):
    from stylesteer.base.storage import read_frame
    from stylesteer.scores.score import SCORES
    from stylesteer.scores.tuning import best_k
    from stylesteer.steering.tuning import write_chosen_k

    by, ranking = SCORES.parse(snakemake.params.by), snakemake.wildcards.ranking
    records, header = read_frame(snakemake.input.scores, "scores")
    chosen = best_k(records, by).to_dict("records")
    write_chosen_k(snakemake.output[0], header["model"], ranking, by.label, chosen)
