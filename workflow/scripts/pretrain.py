"""Train a shard's networks on the general corpus."""

from stylesteer.pipeline.job import job

with job(snakemake) as inputs:
    from stylesteer.knnlm.spec import VariantsSpec
    from stylesteer.knnlm.variant_training import write_networks
    from stylesteer.knnlm.variants import Variants

    variants = Variants(VariantsSpec(**snakemake.params.variants), inputs)
    write_networks(variants, snakemake.params.checkpoints, snakemake.output[0])
