"""Measure each test document's loss, before and after fine-tuning."""

from stylesteer.pipeline.job import job

with job(snakemake) as inputs:
    from stylesteer.base.storage import write_frame
    from stylesteer.knnlm.spec import VariantsSpec
    from stylesteer.knnlm.variant_scores import losses
    from stylesteer.knnlm.variants import Variants
    from stylesteer.models.environment import environment

    variants = Variants(VariantsSpec(**snakemake.params.variants), inputs)
    header = {"made_with": environment()}
    write_frame(snakemake.output[0], "document losses", losses(variants), header)
