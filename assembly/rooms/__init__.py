"""What rooms are called, how open plans divide, and where stairs stand."""
