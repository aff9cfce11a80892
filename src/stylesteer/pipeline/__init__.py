"""The workflow's config, its plan, and the work of each rule."""

import gc

# Only Snakemake and its jobs import this package. A job then imports millions of objects that
# live as long as it does, and at the default threshold a quarter of that time goes on scanning them.
gc.set_threshold(200_000)
