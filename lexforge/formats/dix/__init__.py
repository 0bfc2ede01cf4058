"""Apertium dictionaries."""
