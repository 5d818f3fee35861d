"""The demo cards and decks."""
