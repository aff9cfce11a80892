"""Continue the prompts at each weight of the datastore."""

from stylesteer.pipeline.job import job

with job(snakemake) as inputs:
    from stylesteer.knnlm.continuations import write_curves
    from stylesteer.knnlm.spec import VariantsSpec
    from stylesteer.knnlm.variants import Variants

    variants = Variants(VariantsSpec(**snakemake.params.variants), inputs)
    write_curves(variants, snakemake.output[0])
