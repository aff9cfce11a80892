# Your cluster. Every preset reads this file; docs/clusters.md explains it.
cluster:
  account: null # guessed from your earlier jobs
  partition: null # Slurm's default
  gpu_partition: null # `partition`
  gpu_model: null # any; for example a100
  gpu_constraint: null # a feature of GPU nodes; for example a100-80gb
  gpu_memory: 80 # GB on one GPU, or 0 to ask for none
  gpus_per_node: 4
  max_memory: 240 # GB on one node
  max_runtime: 2880 # minutes
