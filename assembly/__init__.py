"""From what the networks saw to poses, rooms and openings. Nothing here imports torch."""
