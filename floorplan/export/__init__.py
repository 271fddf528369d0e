"""One module a file format. Nothing here imports torch."""
