"""From floor lines to wall faces, bundle adjustment, and the outlines of rooms."""
