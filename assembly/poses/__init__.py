"""Camera poses from pairs: relative poses, heights, the pose graph and the scale."""
