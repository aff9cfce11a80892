"""Draw a figure as PNG and SVG, and write the table of its numbers."""

from stylesteer.pipeline.job import job

with job(snakemake) as inputs:
    from stylesteer.report.targets import TableSpec
    from stylesteer.report.writing import write_table

    spec = TableSpec(**snakemake.params.table)
    write_table(spec, inputs, dict(snakemake.output.items()))
