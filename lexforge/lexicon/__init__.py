"""Lexemes, paradigms, inflection and analysis. No SQL and no file formats."""

from lexforge.lexicon.analyser import Lexicon
from lexforge.lexicon.model import Analysis, Entry, Lexeme, Paradigm, Pattern, Row

__all__ = ["Analysis", "Entry", "Lexeme", "Lexicon", "Paradigm", "Pattern", "Row"]
