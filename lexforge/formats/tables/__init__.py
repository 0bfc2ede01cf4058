"""Lexicons as tables: hrLex, MULTEXT-East, UniMorph and spreadsheets."""
