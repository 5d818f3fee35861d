"""A diffusion planner for MiniHack, whose environments cannot be copied, and so cannot be searched."""
