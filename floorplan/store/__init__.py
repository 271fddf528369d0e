"""The folder of results: whose it is, what may be replaced in it, and what is kept there."""
