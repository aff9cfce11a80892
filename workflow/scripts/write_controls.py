"""Write the records of the methods that need no model."""

from stylesteer.pipeline.job import job

with job(snakemake) as inputs:
    from stylesteer.corpora.stored import Splits
    from stylesteer.rewriting.records import RecordsSpec, control_records

    spec, splits = RecordsSpec(**snakemake.params.records), Splits(inputs["splits"])
    spec.write(snakemake.output[0], [*control_records(spec, splits)], splits)
