"""A dimensioned floor plan and a 3D mesh from a folder of 360° photographs."""
