"""report.html: the plan, the model and the panoramas in one file that needs no network."""
