"""Homes to run on and to measure against."""

from pathlib import Path

# A generated home that the shipped weights never saw: panos/, and its true poses in truth.json.
EXAMPLE = Path(__file__).parent / "example"
