# So that `snakemake` works in this folder.
include: "workflow/Snakefile"


workflow.default_target = "all"
