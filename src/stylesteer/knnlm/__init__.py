"""The style kNN-LM (Trotta et al. 2022): its corpora, networks, training and survey."""
