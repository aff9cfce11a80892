"""The workflow's config, its plan, and what its jobs cost and ask for."""
