"""A second look at a plan's rooms and openings, by a model that knows real photographs."""
