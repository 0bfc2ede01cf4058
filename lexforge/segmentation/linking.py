"""Storing a model's or a file's segmentations on the lexemes."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from lexforge.counting import word_counts
from lexforge.errors import LexforgeError
from lexforge.lexicon import Lexeme, Lexicon
from lexforge.lexicon.model import word_class_of
from lexforge.project import Project
from lexforge.segmentation.base import Segmenter, is_plain_word
from lexforge.segmentation.linked import Linked, count_by_origin, save
from lexforge.segmentation.model import Segmentation, with_guessed_types
from lexforge.segmentation.options import SegmenterKind, SegmenterOptions
from lexforge.segmentation.segmenter import train_segmenter
from lexforge.store import Connection, segmentations
from lexforge.store.lexemes import Condition
from lexforge.store.segmentations import BY_PEOPLE, REVIEWED, MorphOrigin
from lexforge.tagsets import tagset_of
from lexforge.tagsets.attributes import CATEGORY

MAX_CORPUS_WORDS = 200_000


class LinkReport(NamedTuple):
    origin: MorphOrigin
    stored: int
    skipped: Counter[str]  # how many, by reason


def link_model(project: Project, segmenter: Segmenter, name: str) -> LinkReport:
    """Segment every lemma. Imported and reviewed segmentations stay as they are."""
    lexicon = project.lexicon()
    plain = [each for each in lexicon.lexemes if is_plain_word(each.lemma)]
    found = segmenter.segment([each.lemma for each in plain], lexicon)
    origin = (
        MorphOrigin.UNSUPERVISED
        if segmenter.kind is SegmenterKind.UNSUPERVISED
        else MorphOrigin.PREDICTED
    )
    new = [
        Linked(lexeme, segmentation, origin, name, guessed)
        for lexeme, segmentation, guessed in zip(
            plain, found, with_guessed_types(found), strict=True
        )
    ]
    with project.store.writing() as db:
        segmentations.delete_guesses(db)
        save(db, new)
        covered = _count_covered(db, new, BY_PEOPLE)
    skipped = {
        "lexemes that are no single word": len(lexicon.lexemes) - len(plain),
        "lexemes with an imported or reviewed segmentation": covered,
    }
    return LinkReport(origin, len(new) - covered, +Counter(skipped))


def link_unsupervised(project: Project) -> LinkReport:
    """Make a start on a lexicon that has no trained model's segmentations."""
    if MorphOrigin.PREDICTED in count_by_origin(project):
        raise LexforgeError(
            "A trained model has segmented this lexicon, and unsupervised segmentations would "
            "replace its work. Name a model: lexforge segmenter link MODEL"
        )
    options = SegmenterOptions(SegmenterKind.UNSUPERVISED)
    segmenter = train_segmenter([], options, project.lexicon(), corpus_words(project))
    return link_model(project, segmenter, "derivational pairs")


def corpus_words(project: Project) -> dict[str, int]:
    """The counts of the corpus's commonest words, but for names."""
    counts = word_counts(project).select("form", "count").head(MAX_CORPUS_WORDS).iter_rows()
    return {form: count for form, count in counts if form.isalpha() and form == form.lower()}


def link_gold(project: Project, gold: Sequence[Segmentation], name: str) -> LinkReport:
    """Import a file's segmentations, but for a model's guesses. Reviewed ones stay as they are."""
    lexicon = project.lexicon()
    new: dict[int, Linked] = {}
    skipped = Counter[str]()
    for segmentation, guessed in zip(gold, with_guessed_types(gold), strict=True):
        if segmentation.is_guess:
            skipped["rows marked as a model's guess (delete the mark of those you checked)"] += 1
            continue
        owners = lexicon.lookup(segmentation.word)
        if len(owners) > 1 and segmentation.word_class:
            owners = _of_class(owners, segmentation.word_class, project, lexicon) or owners
        fresh = [each for each in owners if each.id not in new]
        if not fresh:
            skipped["repeated words" if owners else "words that are no lemma"] += 1
        for lexeme in fresh:
            new[lexeme.id] = Linked(lexeme, segmentation, MorphOrigin.IMPORTED, name, guessed)
    with project.store.writing() as db:
        segmentations.delete_imported(db, new.keys())
        save(db, list(new.values()))
        covered = _count_covered(db, list(new.values()), REVIEWED)
    skipped["lexemes with a reviewed segmentation"] = covered
    return LinkReport(MorphOrigin.IMPORTED, len(new) - covered, +skipped)


def _count_covered(db: Connection, new: Sequence[Linked], higher: Condition) -> int:
    covered = {each.lexeme_id for each in segmentations.load(db, higher)}
    return sum(each.lexeme.id in covered for each in new)


def _of_class(
    homonyms: Sequence[Lexeme], word_class: str, project: Project, lexicon: Lexicon
) -> list[Lexeme]:
    """Those of a class, which is named as in the lexicon's tags or in English: "N", "noun"."""
    tagset = tagset_of(project)

    def names(lexeme: Lexeme) -> set[str]:
        tags = (r.tag for r in lexicon.inflect(lexeme) if word_class_of(r.tag) == lexeme.word_class)
        return {lexeme.word_class.lower(), tagset.attributes(next(tags, "")).get(CATEGORY, "")}

    return [each for each in homonyms if word_class.lower() in names(each)]
