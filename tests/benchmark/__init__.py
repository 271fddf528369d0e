"""Times every command, with its peak memory: `python -m tests.benchmark --help`."""
