"""The words of a corpus that the lexicon lacks, and why it lacks them."""

from lexforge.discovery.explaining import explain
from lexforge.discovery.kinds import NOISE, Kind
from lexforge.discovery.unknown import UnknownWord, coverage, unknown_words

__all__ = ["NOISE", "Kind", "UnknownWord", "coverage", "explain", "unknown_words"]
