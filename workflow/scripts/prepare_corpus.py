"""Store the documents and prompts of one of the kNN-LM's corpora."""

from stylesteer.pipeline.job import corpus_locator, job

with job(snakemake):
    import numpy as np
    import pandas as pd

    from stylesteer.base.storage import digest, seed_for, write_frame
    from stylesteer.knnlm.corpus import Corpus
    from stylesteer.knnlm.documents import read_documents, read_prompts
    from stylesteer.knnlm.settings import MOST_PROMPTS

    find = corpus_locator(snakemake.config)
    corpus, seed = Corpus(**snakemake.params.corpus), snakemake.params.seed
    frame = read_documents(corpus, find, seed)
    if snakemake.params.for_pretraining:
        # The paper draws these styles around the median, and gives no spread.
        frame["value"] = np.random.default_rng(seed_for(seed, "styles")).normal(0, 0.5, len(frame))
    else:
        prompts = read_prompts(corpus, frame, find, seed, MOST_PROMPTS)
        prompts = prompts.assign(split="prompt", value=0.0, subsets=[[]] * len(prompts))
        frame = pd.concat([frame, prompts], ignore_index=True)
    data = digest(frame[["split", "text", "value", "subsets"]].to_numpy().tolist())
    write_frame(snakemake.output[0], "splits", frame, {"benchmark": corpus.name, "data": data})
