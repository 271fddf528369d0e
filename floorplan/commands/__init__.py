"""The commands. They import what is slow to load only once their input has passed its checks."""
