"""Runs the networks: exported to OpenVINO on a CPU, and in torch on a GPU."""
