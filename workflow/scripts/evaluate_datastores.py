"""Measure each test document's loss with each datastore."""

from stylesteer.pipeline.job import job

with job(snakemake) as inputs:
    from stylesteer.base.storage import write_frame
    from stylesteer.knnlm.spec import VariantsSpec
    from stylesteer.knnlm.variant_scores import retrieval_scores
    from stylesteer.knnlm.variants import Variants
    from stylesteer.models.environment import environment

    variants = Variants(VariantsSpec(**snakemake.params.variants), inputs)
    scores, stores = retrieval_scores(variants)
    header = {"stores": stores, "made_with": environment()}
    write_frame(snakemake.output[0], "retrieval scores", scores, header)
