"""Continue the prompts in every combination of target style and datastore."""

from stylesteer.pipeline.job import job

with job(snakemake) as inputs:
    from stylesteer.knnlm.continuations import write_continuations
    from stylesteer.knnlm.spec import VariantsSpec
    from stylesteer.knnlm.variants import Variants

    variants = Variants(VariantsSpec(**snakemake.params.variants), inputs)
    write_continuations(variants, snakemake.output[0])
