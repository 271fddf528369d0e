"""The local server behind `floorplan edit`."""
