"""OWL-ViT: the published detector that finds fixtures and furniture for the second look."""
