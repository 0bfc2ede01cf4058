"""Word counts and concordances from corpora, in the formats that they ship in.

>>> count_words(find_files([Path("hrWaC")]), Options(languages=["hr"]))  # doctest: +SKIP
"""

import lazy_loader

# The names are in __init__.pyi. Each is imported on first use, so `tables` needs no Polars.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
