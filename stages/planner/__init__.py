"""The stages that the diffusion planner does in its own way."""
