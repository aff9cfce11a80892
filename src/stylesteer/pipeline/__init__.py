"""The workflow's config, its plan, and the work of each rule."""
