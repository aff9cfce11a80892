"""Keep the resolved config beside the results."""

from stylesteer.pipeline.job import job

with job(snakemake):
    import yaml

    from stylesteer.base.storage import write_text

    text = yaml.safe_dump(snakemake.params.config, sort_keys=False, allow_unicode=True)
    write_text(snakemake.output[0], text)
