"""The one error that users are meant to read."""


class FloorplanError(Exception):
    """Something the user can mend. The message is one line that names the cause."""

    def __init__(self, message: str, details: str = "") -> None:
        super().__init__(message)
        self.details = details  # lines of our own that follow it, such as a folder's form
