"""The Love Live! Official Card Game."""
