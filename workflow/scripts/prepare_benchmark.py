"""Read, clean and split a benchmark's corpus."""

from stylesteer.pipeline.job import corpus_folders, job

with job(snakemake):
    from stylesteer.base.storage import digest, write_frame, write_json
    from stylesteer.corpora.benchmark import Benchmark
    from stylesteer.corpora.prepare import prepare

    benchmark, out = Benchmark(**snakemake.params.benchmark), snakemake.output
    frame, report = prepare(benchmark, *corpus_folders(snakemake.config), snakemake.params.seed)
    data = digest(frame[["split", "style", "text", "references"]].to_numpy().tolist())
    write_frame(out.splits, "splits", frame, {"benchmark": benchmark.name, "data": data})
    write_json(out.filters, "filter report", {**report, "data": data})
