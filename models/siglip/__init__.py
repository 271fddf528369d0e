"""SigLIP: the published model that takes the second look."""
