# Snakemake reads this on a cluster too, where a key here would replace that of slurm/config.yaml.

# After a kill, the same command goes on: files are written whole, and each run has its own lock.
rerun-incomplete: true
nolock: true
