"""The networks over a tour: features, candidate pairs, matches and their cache."""
