"""The Love Live! Official Card Game."""

from penlight.engine.games.loveca.game import Loveca, load_game

__all__ = ["Loveca", "load_game"]
