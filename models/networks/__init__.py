"""The networks in torch, each with its losses."""
