"""Penlight."""
