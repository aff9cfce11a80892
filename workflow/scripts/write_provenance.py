"""State the software, devices, models and prompts that made the run's tables."""

from stylesteer.pipeline.job import job

with job(snakemake) as inputs:
    import yaml

    from stylesteer.base.storage import write_text
    from stylesteer.report.provenance import provenance
    from stylesteer.report.writing import current_summaries

    def in_lines(dumper: yaml.SafeDumper, text: str) -> yaml.Node:
        """YAML's usual style would show each line break of a prompt as two."""
        return dumper.represent_scalar("tag:yaml.org,2002:str", text, "|" if "\n" in text else None)

    yaml.SafeDumper.add_representer(str, in_lines)
    found = provenance(current_summaries(inputs["summaries"]))
    write_text(snakemake.output[0], yaml.safe_dump(found, sort_keys=False, allow_unicode=True))
