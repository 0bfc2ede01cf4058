"""Checking a lexicon and its tag mapping against a corpus that people have tagged."""

from collections import Counter
from pathlib import Path
from typing import NamedTuple

from lexforge.errors import LexforgeError
from lexforge.files.conllu import EMPTY, read_conllu
from lexforge.project import Project
from lexforge.tagsets import Reading, Readings, detect_notation, find_tagset, tagset_of
from lexforge.tagsets.tagset import MSD, OTHER_TAGS, SLOVENE_MSD

UNKNOWN, TAG, LEMMA = "unknown", "tag", "lemma"


class GoldMismatch(NamedTuple):
    """Tokens for which the lexicon lacks the form, the gold tag, or with that tag the lemma."""

    problem: str  # UNKNOWN, TAG or LEMMA
    tokens: int
    form: str
    lemma: str
    tag: str
    lexicon: list[str]  # the tags that it has, or for LEMMA its lemmas


class GoldReport(NamedTuple):
    column: str  # which of the gold's tags were compared: "XPOS" or "UPOS"
    tokens: int
    known: int
    with_tag: int  # known tokens whose gold tag the lexicon has
    with_lemma: int  # those for which it has the gold lemma as well
    disagreements: list[GoldMismatch]  # the most frequent first

    def summary(self) -> str:
        known = self.known or 1
        return (
            f"The lexicon knows {self.known:,} of {self.tokens:,} tokens "
            f"({self.known / self.tokens:.2%}). Of those, it has the gold {self.column} for "
            f"{self.with_tag / known:.2%}, and with it the gold lemma for "
            f"{self.with_lemma / known:.2%}."
        )


def check_against(
    project: Project, gold_path: Path, *, mapping: Path | None = None, encoding: str = "utf-8"
) -> GoldReport:
    """Compare the lexicon's readings with a CoNLL-U file's, by XPOS if they share a notation."""
    words = Counter(
        (word.form, word.lemma, word.upos, word.xpos)
        for sentence in read_conllu(gold_path, encoding)
        for word in sentence.words
    )
    tagset = tagset_of(project, mapping)
    notation = detect_notation({xpos for *_, xpos in words} - {EMPTY}, project.language)
    if tagset.gives_msds and notation in (MSD, SLOVENE_MSD):
        tagset = find_tagset(project.tagset, project.language, mapping, output=notation)
    by_xpos = notation == tagset.output != OTHER_TAGS
    gold: Counter[tuple[str, str, str]] = Counter()
    for (form, lemma, upos, xpos), count in words.items():
        gold[form, lemma, xpos if by_xpos else upos] += count
    if all(tag == EMPTY for *_, tag in gold):
        raise LexforgeError(
            f"{gold_path} has no tags to compare with. It needs UPOS, or XPOS in the lexicon's "
            "notation."
        )

    look_up = Readings(project, tagset)
    found = []
    for (form, lemma, tag), count in gold.items():
        readings = look_up(project.language.spell(form))
        if not by_xpos:
            readings = tuple(Reading(each.lemma, tagset.universal(each).upos) for each in readings)
        tags = sorted({each.tag for each in readings})
        lemmas = sorted({each.lemma for each in readings if each.tag == tag})
        if not lemmas:
            found.append(GoldMismatch(TAG if tags else UNKNOWN, count, form, lemma, tag, tags))
        elif lemma != EMPTY and project.language.spell(lemma) not in lemmas:
            found.append(GoldMismatch(LEMMA, count, form, lemma, tag, lemmas))

    def tokens_with(problem: str) -> int:
        return sum(each.tokens for each in found if each.problem == problem)

    known = gold.total() - tokens_with(UNKNOWN)
    with_tag = known - tokens_with(TAG)
    found.sort(key=lambda each: (-each.tokens, each.form, each.lemma, each.tag))
    column = "XPOS" if by_xpos else "UPOS"
    return GoldReport(column, gold.total(), known, with_tag, with_tag - tokens_with(LEMMA), found)
