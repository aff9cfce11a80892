from stylesteer.pipeline.job import job
from stylesteer.pipeline.specs import TableSpec
from stylesteer.pipeline.tables import write_table

with job(snakemake.log[0]):
    write_table(
        TableSpec.model_validate_json(snakemake.params.spec),
        dict(snakemake.input.items()),
        dict(snakemake.output.items()),
    )
