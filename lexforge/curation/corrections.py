"""New candidates from what a reviewer knows: the lemma, the word class, or a word like it."""

from dataclasses import replace

from lexforge.curation.adding import describe, homonym_drafts
from lexforge.curation.cards import RANKED, Card
from lexforge.curation.verdicts import candidates_of
from lexforge.errors import LexforgeError
from lexforge.lexicon import Lexeme, Lexicon
from lexforge.project import Project
from lexforge.ranking import Candidate, last_ranker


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

    A table that is wanted `to_edit` need not have the card's word yet.
    """
    word, lemma = card.item.word, project.language.spell(lemma.strip())
    hints = card.hints._replace(lemma=lemma or None, word_class=word_class or None)
    if like.strip():
        guesses = [word, *(each.lexeme.lemma for each in candidates_of(card.item))]
        drafts = drafts_like(project, [lemma] if lemma else guesses, like)
        fitting = [each for each in drafts if word in Lexicon([each], card.lexicon.paradigms)]
        if not (fitting or to_edit):
            raise LexforgeError(f"{describe(drafts[0])} has no form {word!r}. Check the lemma.")
        candidates = tuple(Candidate(each, 0, resembles=(like,)) for each in fitting or drafts)
    else:
        candidates = last_ranker(project).predict([word], RANKED, hints)[0].candidates
    if not candidates:
        advice = "Name a word that it nearly inflects like" if to_edit else "Flag it"
        raise LexforgeError(
            f"No known paradigm gives {word!r} as you describe it. {advice}, then edit its table."
        )
    return replace(card, candidates=candidates, hints=hints, start=0)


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
