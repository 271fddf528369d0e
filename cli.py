"""Run floorplan from a checkout: `python cli.py --help`."""

from floorplan.app import app

if __name__ == "__main__":
    app()
