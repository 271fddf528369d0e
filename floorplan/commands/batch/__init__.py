"""Many tours in one run: here, or on a Ray cluster."""
