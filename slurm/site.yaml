# Your cluster. Every preset reads this file; docs/clusters.md explains it.
cluster:
  account: null # Slurm's default for you
  partition: null # Slurm's default
  gpu_partition: null # `partition`
  gpu_model: null # any; for example a100
  gpu_memory: 80 # GB on one GPU, or 0 to ask for none
  gpus_per_node: 4
  max_runtime: 2880 # minutes
