"""Scenes: set out a Loveca position in a few words, act in it, and check what happens."""

from penlight.engine.scenes.scene import Scene

__all__ = ["Scene"]
