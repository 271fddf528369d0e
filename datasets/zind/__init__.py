"""The Zillow Indoor Dataset, and generated homes in its form."""
