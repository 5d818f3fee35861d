"""The library: cards, games, search, networks and play. It imports nothing from the layers above."""
