"""`python -m floorplan`, which is how `torchrun -m` starts an installed package."""

from floorplan.app import app

if __name__ == "__main__":
    app(prog_name="floorplan")
