"""Turn a table of someone else's rewrites into records."""

from stylesteer.pipeline.job import job

with job(snakemake) as inputs:
    from pathlib import Path

    from stylesteer.corpora.outputs import read_outputs
    from stylesteer.corpora.stored import Splits
    from stylesteer.report.imported import imported_records
    from stylesteer.rewriting.records import RecordsSpec

    spec, splits = RecordsSpec(**snakemake.params.records), Splits(inputs["splits"])
    tables = dict.fromkeys(spec.methods, read_outputs(Path(snakemake.input.table)))
    spec.write(snakemake.output[0], imported_records(spec, splits, tables), splits)
