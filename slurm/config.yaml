# snakemake --profile slurm. Set your account and partitions in site.yaml, beside this file.
executor: slurm
jobs: 100
local-cores: 2
retries: 2
slurm-requeue: true # after preemption
keep-going: true
latency-wait: 60
# sacct would wait for ever on a cluster with no accounting.
slurm-status-command: squeue
slurm-init-seconds-before-status-checks: 10
