"""List the words of the train documents of all the kNN-LM's corpora."""

from stylesteer.pipeline.job import job

with job(snakemake) as inputs:
    from stylesteer.base.storage import read_frame, write_json
    from stylesteer.knnlm.vocabulary import build_vocabulary

    frames = (read_frame(path, "splits")[0] for path in inputs["corpora"])
    train = (words for frame in frames for words in frame["words"][frame["split"] == "train"])
    write_json(snakemake.output[0], "vocabulary", {"words": build_vocabulary(train)})
