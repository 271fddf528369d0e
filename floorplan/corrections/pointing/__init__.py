"""Corrections that point at the plan through its photographs, as the editor writes them."""
