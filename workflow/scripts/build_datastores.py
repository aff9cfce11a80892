"""Build and tune each fine-tuned network's datastores."""

from stylesteer.pipeline.job import job

with job(snakemake) as inputs:
    from stylesteer.knnlm.spec import VariantsSpec
    from stylesteer.knnlm.stores import write_stores
    from stylesteer.knnlm.variants import Variants

    variants = Variants(VariantsSpec(**snakemake.params.variants), inputs)
    write_stores(variants, snakemake.output[0])
