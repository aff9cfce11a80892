# Snakemake reads this on a cluster too, where a key here would replace that of slurm/config.yaml.

# After a kill, the same command goes on: files are written whole, and each run has its own lock.
rerun-incomplete: true
nolock: true
# Not a script's date or the conda environment: each stage's result version stands for its code.
rerun-triggers: [mtime, input, params]
# The default solves a linear program whenever a job ends, which takes longer than some jobs.
scheduler: greedy
