"""Training: which weights learn and on which data, the one loop, and its checkpoints."""
