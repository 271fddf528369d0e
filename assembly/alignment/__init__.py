"""Joins components of the pose graph by how their layouts fit together."""
