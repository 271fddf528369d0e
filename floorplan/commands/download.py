"""`download`."""


def download() -> None:
    """Fetch the model that names rooms and checks doors and windows. Once is enough."""
