"""Sets a training run up: which weights learn, on which data, and how they are validated."""
