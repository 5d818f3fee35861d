"""Printed Japanese ability text to a typed syntax tree."""
