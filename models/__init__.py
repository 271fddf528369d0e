"""The networks and their weights. Nothing here reads a dataset."""
