"""Sets storeys over each other, and joins them by their stairs."""
