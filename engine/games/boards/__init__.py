"""Board games: Breakthrough and Connect Four."""
