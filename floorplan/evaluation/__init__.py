"""Measures the networks and whole plans against the truth, as the papers do."""
