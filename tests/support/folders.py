"""Folders of results: what they hold, and what users and earlier versions do to them."""

import json

from floorplan import FloorPlan


def visible(folder):
    return {path.name: path.read_bytes() for path in folder.glob("[!.]*") if path.is_file()}


def everything(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def placed(folder, name="plan.json"):
    return sorted(FloorPlan.load(folder / name).photos().values())


def rename_a_room(folder, name):
    document = json.loads((folder / "plan.json").read_bytes())
    document["floors"][0]["rooms"][0]["name"] = name
    (folder / "plan.json").write_text(json.dumps(document))


def as_first_release(folder):
    """Cuts the folder's records down to what version 0.1.0 wrote."""
    store = folder / ".floorplan"
    (store / "home.json").unlink()
    ledger = {
        name: {key: entry[key] for key in ("digests", "source", "wanted")}
        for name, entry in json.loads((store / "written.json").read_bytes()).items()
    }
    (store / "written.json").write_text(json.dumps(ledger))
