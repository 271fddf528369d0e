"""The one error that users are meant to read."""


class FloorplanError(Exception):
    """Something the user can mend. The message is one line that names the cause."""
