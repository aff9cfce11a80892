"""Triton kernels and CUDA graphs, for the Llama-shaped families on one GPU."""
