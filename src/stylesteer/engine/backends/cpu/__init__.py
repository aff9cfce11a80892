"""The `torch` back end, with kernels in C and faster products in place of some layers."""
