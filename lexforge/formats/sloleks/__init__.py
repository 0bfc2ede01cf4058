"""Sloleks XML."""
