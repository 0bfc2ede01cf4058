"""New candidates from what a reviewer knows: the lemma, the word class, or a word like it."""

from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

from lexforge.curation.adding import describe
from lexforge.curation.cards import RANKED, Card
from lexforge.curation.drafting import homonym_drafts
from lexforge.curation.verdicts import candidates_of
from lexforge.errors import LexforgeError
from lexforge.lexicon import Lexeme, Lexicon
from lexforge.lexicon.tables import table_of
from lexforge.lexicon.templates import shared_prefix
from lexforge.project import Project
from lexforge.ranking import Candidate, Hints, Ranker, last_ranker
from lexforge.ranking.building import FILE_NAME
from lexforge.ranking.kinds import FEATURES

_MODELS_TRIED = 20
_MODELS_OFFERED = 5


def corrected(
    project: Project,
    card: Card,
    *,
    lemma: str = "",
    word_class: str = "",
    like: str = "",
    to_edit: bool = False,
) -> Card:
    """The card with candidates for this lemma or word class, or that inflect like a lemma.

    Earlier answers no longer hold. A table that is wanted `to_edit` need not have the word yet.
    """
    word, lemma, like = card.item.word, project.language.spell(lemma.strip()), like.strip()
    hints = Hints(lemma or None, word_class or None)
    if like:
        drafts = _drafts_for(project, card, hints, like)
        fitting = [each for each in drafts if _has_the_word(card, each)]
        if not (fitting or to_edit):
            raise LexforgeError(f"{describe(drafts[0])} has no form {word!r}. Check the lemma.")
        # Homonyms may inflect alike, and the one that inflects most is the likeliest model.
        tables = {frozenset(table_of(each, card.lexicon)): each for each in fitting or drafts}
        ordered = sorted(tables, key=len, reverse=True)
        candidates = tuple(Candidate(tables[table], 0, resembles=(like,)) for table in ordered)
    else:
        candidates = _ranked(project, word, hints)
    if not candidates:
        advice = "Name a word that it nearly inflects like" if to_edit else "Flag it"
        raise LexforgeError(
            f"No known paradigm gives {word!r} as you describe it. {advice}, then edit its table."
        )
    return replace(card, candidates=candidates, hints=hints, like=like, start=0)


def with_feature(project: Project, card: Card, feature: str) -> Card:
    """The card with candidates that are a place, feminine or perfective: one of `FEATURES`.

    It replaces a feature that contradicts it, and naming it again takes it back.
    """
    said = card.hints.features
    kept = {each for each in said if FEATURES[each].keys().isdisjoint(FEATURES[feature])}
    hints = card.hints._replace(features=frozenset(kept | {feature} - said))
    if hints == Hints():
        return card.restarted()
    if not (candidates := _ranked(project, card.item.word, hints)):
        raise LexforgeError(
            f"No known paradigm gives {card.item.word!r} as {' and '.join(sorted(hints.features))}."
        )
    return replace(card, candidates=candidates, hints=hints, like="", start=0)


def known_lemma(card: Card) -> str:
    """The lemma of the lexicon to which the card's word most likely belongs, if there is one."""
    guesses = [card.hints.lemma, *(each.lexeme.lemma for each in card.candidates)]
    return next(filter(card.lexicon.lookup, filter(None, [*guesses, card.item.suggestion])), "")


def with_known_lemma(project: Project, card: Card, typed: str) -> Card:
    """The card with the candidates, if any, for a lemma of the lexicon, or the lemma of a form."""
    lemma = project.language.spell(typed.strip())
    if not card.lexicon.lookup(lemma):
        readings = [each.lexeme.lemma for each in card.lexicon.analyze(lemma) if each.lexeme]
        if not readings:
            raise LexforgeError(f"The lexicon has no lemma {lemma!r}.")
        lemma = readings[0]
    try:
        return corrected(project, card, lemma=lemma)
    except LexforgeError:  # no paradigm has so irregular a form
        return replace(card, candidates=(), hints=Hints(lemma), like="", start=0)


def model_words(
    project: Project, card: Card, start: str, *, lemma: str = "", word_class: str = ""
) -> list[Lexeme]:
    """A few known lexemes that begin with `start`, and after which the card's word can inflect."""
    lexicon, start = project.lexicon(), project.language.spell(start.strip())
    hints = Hints(project.language.spell(lemma.strip()) or None, word_class or None)
    if start:
        endings = [each[::-1] for each in _lemmas(card, hints)]
        starts = (start, start.lower(), start.capitalize())
        models = sorted(
            (each for each in lexicon.lexemes if each.lemma.startswith(starts)),
            key=lambda each: (
                each.lemma != start,
                not each.lemma.startswith(start),
                -max(len(shared_prefix([each.lemma[::-1], ending])) for ending in endings),
                len(each.lemma),
            ),
        )
    else:
        lemmas = (each.resembles[0] for each in candidates_of(card.item) if each.resembles)
        models = [lexeme for each in lemmas for lexeme in lexicon.lookup(each)]
    found: dict[str, Lexeme] = {}
    for model in [each for each in models if word_class in ("", each.word_class)][:_MODELS_TRIED]:
        if model.lemma not in found and len(found) < _MODELS_OFFERED:
            with suppress(LexforgeError):
                drafts = _drafts_for(
                    project, card, hints._replace(word_class=model.word_class), model.lemma
                )
                if any(_has_the_word(card, each) for each in drafts):
                    found[model.lemma] = model
    return list(found.values())


def drafts_like(project: Project, lemmas: list[str], like: str) -> list[Lexeme]:
    """Each of the lemmas that can inflect like `like`, once for each of its homonyms."""
    drafts: dict[Lexeme, None] = {}
    refusals = []
    for lemma in dict.fromkeys(lemmas):
        try:
            drafts |= dict.fromkeys(homonym_drafts(project, lemma, like))
        except LexforgeError as refusal:
            refusals.append(refusal)
    if not drafts:
        raise refusals[0]
    return list(drafts)


def warm_up(project: Project) -> None:
    """Load the ranker and its libraries, which would make the first correction take seconds."""
    with suppress(LexforgeError):  # there is none before the first round
        # A lemma such as "!" has no candidates, and would leave the trees unread.
        lemmas = (each.lemma for each in project.lexicon().lexemes if each.lemma.isalpha())
        _ranked(project, next(lemmas, ""), Hints())


def _ranked(project: Project, word: str, hints: Hints) -> tuple[Candidate, ...]:
    file = project.build_path(FILE_NAME)
    state = project.version().import_stamp, file.exists() and file.stat().st_mtime_ns
    return _ranker(project, state).predict([word], RANKED, hints)[0].candidates


@lru_cache(maxsize=1)
def _ranker(project: Project, state: object) -> Ranker:
    """Reading it takes longer than a key press may."""
    return last_ranker(project)


def _drafts_for(project: Project, card: Card, hints: Hints, like: str) -> list[Lexeme]:
    drafts = drafts_like(project, _lemmas(card, hints), like)
    if of_class := [each for each in drafts if hints.word_class in (None, each.word_class)]:
        return of_class
    raise LexforgeError(f"No {like!r} of the word class {hints.word_class} fits this word.")


def _lemmas(card: Card, hints: Hints) -> list[str]:
    guesses = [card.item.word, *(each.lexeme.lemma for each in candidates_of(card.item))]
    return [hints.lemma] if hints.lemma else list(dict.fromkeys(guesses))


def _has_the_word(card: Card, lexeme: Lexeme) -> bool:
    return card.item.word in Lexicon([lexeme], card.lexicon.paradigms)
