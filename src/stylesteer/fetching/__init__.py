"""Everything that needs a network, but for models, which `models/hub.py` fetches."""
