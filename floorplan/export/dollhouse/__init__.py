"""The plan as a doll's house: solid floors and walls, stacked, and textured from the panoramas."""
