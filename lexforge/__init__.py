"""Grow inflectional lexicons from web corpora. docs/python.md describes these names."""

import lazy_loader

# The names are in __init__.pyi. Each is imported on first use, so a command pays only for its own.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
