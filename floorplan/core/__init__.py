"""What every other package builds on: geometry, the types between stages, the plan and errors."""
