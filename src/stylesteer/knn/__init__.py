"""The style kNN-LM (Trotta et al. 2022): style models, datastores and search."""
