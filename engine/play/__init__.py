"""Agents, self-play, matches and their statistics."""
