"""The segmentations that a store holds, and the word families that they make."""

import json
from collections.abc import Sequence
from typing import Any, NamedTuple

from lexforge.errors import LexforgeError
from lexforge.lexicon import Lexeme
from lexforge.project import Project, lexicon_of
from lexforge.segmentation.inflected import SegmentedForm, segment_forms
from lexforge.segmentation.model import Segmentation, lower_case
from lexforge.segmentation.notation import as_record, from_record, tidied
from lexforge.store import Connection, lexemes, segmentations
from lexforge.store.lexemes import IN_USE
from lexforge.store.segmentations import MorphOrigin, Stored


class Linked(NamedTuple):
    lexeme: Lexeme
    segmentation: Segmentation  # of the lemma
    origin: MorphOrigin
    author: str  # the model, the file or the reviewer
    guessed: Segmentation  # the same, with guessed types if it has none, so that it has a root

    @property
    def bases(self) -> list[str]:
        """The roots and simplexes that name its families."""
        return [*self.guessed.roots, *map(lower_case, self.segmentation.simplexes)]

    def listing_row(self) -> dict[str, Any]:
        return as_record(self.segmentation) | {
            "word_class": self.lexeme.word_class,
            "origin": self.origin.value,
            "author": self.author,
        }


def segmentation_of(project: Project, lexeme: Lexeme) -> Linked | None:
    with project.store.reading() as db:
        return standing_for(db, lexeme)


def lexemes_named(project: Project, lemma: str) -> list[Lexeme]:
    with project.store.reading() as db:
        if found := lexemes.by_lemmas(db, [tidied(lemma)], IN_USE):
            return found
    raise LexforgeError(f"There is no lemma {lemma!r}. To find a word's: lexforge analyze {lemma}")


def of_lemma(project: Project, lemma: str) -> list[Linked]:
    """The segmentations of the lexemes with this lemma. There is at least one."""
    named = (segmentation_of(project, lexeme) for lexeme in lexemes_named(project, lemma))
    if found := [each for each in named if each]:
        return found
    raise LexforgeError(f"{lemma!r} has no segmentation yet. Run: lexforge segmenter link MODEL")


def segmented_forms(project: Project, linked: Linked) -> list[SegmentedForm]:
    """The lexeme's table, with each form cut into morphs."""
    with project.store.reading() as db:
        lexicon = lexicon_of(db, [linked.lexeme])
    return list(segment_forms(linked.lexeme, lexicon, linked.segmentation))


def family(project: Project, bases: Sequence[str]) -> list[Linked]:
    """The lexemes that have one of these roots or simplexes, by lemma."""
    with project.store.reading() as db:
        stored = segmentations.with_bases(db, [lower_case(tidied(base)) for base in bases])
        return sorted(decoded(db, stored), key=lambda each: each.lexeme.lemma)


def find_family(project: Project, word: str) -> list[Linked]:
    """The family of a root or a simplex, or else the families of the lemma with this spelling."""
    if members := family(project, [word]):
        return members
    with project.store.reading() as db:
        if not lexemes.by_lemmas(db, [tidied(word)], IN_USE):
            raise LexforgeError(
                f"{word!r} is no lemma, and no lexeme's root or simplex. "
                "To see a lemma's morphs: lexforge segmenter show LEMMA"
            )
    return family(project, [base for each in of_lemma(project, word) for base in each.bases])


def least_confident(project: Project, limit: int) -> list[Linked]:
    with project.store.reading() as db:
        return decoded(db, segmentations.least_confident(db, limit))


def all_linked(project: Project) -> list[Linked]:
    with project.store.reading() as db:
        return decoded(db, segmentations.load(db))


def count_by_origin(project: Project) -> dict[str, int]:
    with project.store.reading() as db:
        return segmentations.count_by_origin(db)


def standing_for(db: Connection, lexeme: Lexeme) -> Linked | None:
    return next(iter(decoded(db, segmentations.of_lexeme(db, lexeme.id))), None)


def save(db: Connection, new: Sequence[Linked]) -> None:
    rows = []
    for lexeme, segmentation, origin, author, guessed in new:
        record = as_record(segmentation._replace(confidence=None))
        if not segmentation.typed:
            record["guessed_types"] = [morph.type for morph in guessed.morphs]
        content = json.dumps(record, ensure_ascii=False)
        rows.append(Stored(lexeme.id, origin.value, author, segmentation.confidence, content))
    segmentations.add(db, [(row, each.bases) for row, each in zip(rows, new, strict=True)])


def decoded(db: Connection, stored: Sequence[Stored]) -> list[Linked]:
    owners = {each.id: each for each in lexemes.by_ids(db, (each.lexeme_id for each in stored))}
    found = []
    for lexeme_id, origin, author, confidence, content in stored:
        record = json.loads(content) | {"confidence": confidence}
        guessed = segmentation = from_record(record)
        if "guessed_types" in record:
            guessed = from_record(record | {"types": record["guessed_types"]})
        found.append(Linked(owners[lexeme_id], segmentation, MorphOrigin(origin), author, guessed))
    return found
