"""Opening and safely writing files: text, tables, CoNLL-U and models."""
