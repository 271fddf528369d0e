"""Crops of doors, for the classifier that tells open from closed."""
