from datetime import timedelta

import pytest

from lexforge.curation import cards
from lexforge.curation.activity import read_log
from lexforge.curation.adding import AlreadyExistsError, add_lexeme
from lexforge.curation.bulk import best_of
from lexforge.curation.cards import Pool, card_for, next_card
from lexforge.curation.corrections import corrected, model_words
from lexforge.curation.edits import Edit, save_edit
from lexforge.curation.undoing import last_decision, undo
from lexforge.curation.verdicts import AlreadyDecidedError, Verdict, decide
from lexforge.errors import LexforgeError
from lexforge.ranking import table_of
from lexforge.store import lexemes
from lexforge.store.decisions import Action, Manner, Stage
from lexforge.store.queue import Item

TYPO = Verdict(Action.REJECT, "typo")


def test_the_first_card_is_the_lexeme_that_covers_most_tokens(queued):
    card = next_card(queued, "ana")
    best = card.options[0]

    assert card.item.word == best.candidate.lexeme.lemma == "influencerica"
    assert best.gain == card.item.tokens == sum(best.attested.values()) == 8
    assert not best.ambiguous
    assert len({line.word.lower() for line in card.item.examples}) == 3


def test_accepting_adds_the_lexeme_once_and_undo_adds_to_the_log(queued):
    item = next_card(queued, "ana").item
    decision = decide(queued, "ana", item, best_of(item))
    with pytest.raises(AlreadyDecidedError):
        decide(queued, "ana", item, TYPO)

    assert decision.rank == 1
    assert "influencericama" in queued.lexicon()
    assert next_card(queued, "ana").item.word != item.word

    undo(queued, "ana", last_decision(queued, "ana", Manner.CARD).batch)
    with pytest.raises(LexforgeError, match="it is undone"):
        undo(queued, "ana", decision.batch)

    assert "influencerica" not in queued.lexicon()
    assert [(each.action, each.undoes) for each in read_log(queued)] == [
        (Action.ACCEPT, None),
        (Action.UNDO, decision.id),
    ]
    assert next_card(queued, "boris").item.word != item.word
    assert next_card(queued, "ana").item.word == item.word


def test_a_lease_outlasts_a_reload_and_keeps_others_away(queued):
    held = [next_card(queued, name).item.word for name in ("ana", "boris", "ana", "boris")]
    assert held[0] == held[2] != held[1] == held[3]


def test_a_decision_after_the_lease_ran_out_is_kept_as_a_second_opinion(queued, monkeypatch):
    monkeypatch.setattr(cards, "LEASE", timedelta(0))
    item = next_card(queued, "ana").item
    assert next_card(queued, "boris").item == item
    decide(queued, "boris", item, TYPO)

    assert decide(queued, "ana", item, best_of(item)).stage is Stage.SECOND
    assert item.word not in queued.lexicon()


def test_a_skip_hides_the_item_from_that_reviewer_only(queued):
    item = next_card(queued, "ana").item
    skip = decide(queued, "ana", item, Verdict(Action.SKIP))

    assert next_card(queued, "ana").item != item
    assert next_card(queued, "boris").item == item
    assert cards.skipped_batches(queued, "ana") == [skip.batch]


def test_a_word_that_became_known_meanwhile_does_not_show(queued):
    add_lexeme(queued, "influencerica", like="ulica")
    assert next_card(queued, "ana").item.word != "influencerica"


def test_a_word_that_became_known_while_on_the_screen_is_not_added_again(queued, item):
    card = corrected(queued, card_for(item("tečaj"), queued.lexicon()), like="kolač")
    add_lexeme(queued, "tečaj", like="prozor")

    with pytest.raises(AlreadyExistsError, match="meanwhile"):
        decide(queued, "ana", card.item, Verdict.accept(card.candidates[0].lexeme))
    assert len(queued.lexicon().lookup("tečaj")) == 1


def test_an_undone_lexeme_stays_out_although_an_import_had_covered_it(queued, item):
    decision = decide(queued, "ana", item("tečaj"), best_of(item("tečaj")))
    (added,) = queued.lexicon().lookup("tečaj")
    with queued.store.writing() as db:
        lexemes.set_state(db, [added.id], lexemes.State.COVERED)

    undo(queued, "ana", decision.batch)

    with queued.store.reading() as db:
        assert lexemes.provenance(db, added.id).state is lexemes.State.RETIRED


def test_undoing_a_retirement_does_not_double_a_lexeme_that_was_added_anew(queued):
    retirement = save_edit(queued, "ana", Edit(queued.lexicon().lookup("sestra")[0], None))
    add_lexeme(queued, "sestra", like="žena")

    with pytest.raises(LexforgeError, match="cannot be undone"):
        undo(queued, "ana", retirement.batch)
    assert len(queued.lexicon().lookup("sestra")) == 1


def test_a_correction_never_trains_the_ranker(queued, item):
    card, file = card_for(item("lozinku"), queued.lexicon()), queued.build_path("ranker.npz")
    saved = file.read_bytes()
    add_lexeme(queued, "dron", like="prozor")
    assert corrected(queued, card, lemma="lozinka").candidates
    assert file.read_bytes() == saved

    file.unlink()
    with pytest.raises(LexforgeError, match="Run: lexforge train"):
        corrected(queued, card, lemma="lozinka")


def test_the_card_names_the_ambiguity_that_a_candidate_adds(queued, item):
    add_lexeme(queued, "tečaja", like="žena")
    card = corrected(queued, card_for(item("tečaj"), queued.lexicon()), like="kolač")

    assert card.options[0].ambiguous["tečaju"] == ["tečaja"]
    assert card.options[0].gain == 3


@pytest.mark.parametrize("exists", [True, False])
def test_an_answer_keeps_the_candidates_that_agree(queued, item, exists):
    card = card_for(item("tečaj"), queued.lexicon())
    narrowed = card.answered(exists)

    assert 0 < len(narrowed.candidates) < len(card.candidates)
    for each in narrowed.candidates:
        forms = {cell.form for cell in table_of(each.lexeme, card.lexicon)}
        assert (card.question.form in forms) == exists
    assert narrowed.restarted().candidates == card.candidates


def test_corrections_give_new_candidates_or_say_why_not(queued, item):
    card = card_for(item("lozinku"), queued.lexicon())

    by_lemma = corrected(queued, card, lemma=" lozink ")
    assert {each.lexeme.lemma for each in by_lemma.candidates} == {"lozink"}
    by_class = corrected(queued, card, word_class="adj")
    assert {each.lexeme.word_class for each in by_class.candidates} == {"adj"}
    (like,) = corrected(queued, card, like="slika").candidates
    assert (like.lexeme.lemma, like.lexeme.entries[0].paradigm) == ("lozinka", "sli/ka__n")

    with pytest.raises(LexforgeError, match="no lemma 'slikaa'"):
        corrected(queued, card, like="slikaa")
    with pytest.raises(LexforgeError, match="has no form 'lozinku'"):
        corrected(queued, card, lemma="šifra", like="žena")


def test_a_lexeme_that_lacks_the_word_is_refused_whole(queued, item):
    with pytest.raises(LexforgeError, match="has no form 'tečaj'"):
        decide(queued, "ana", item("tečaj"), best_of(item("influencerica")))
    assert "influencerica" not in queued.lexicon()
    assert not read_log(queued)


def test_the_word_class_chooses_among_a_model_words_homonyms(queued):
    card = card_for(Item("Kvarner", "name", 1, (("Kvarner", 1),)), queued.lexicon())
    for like in ("danas", "kolač", "prozor"):
        add_lexeme(queued, "kraj", like=like)

    def classes(**given):
        return [each.lexeme.word_class for each in corrected(queued, card, **given).candidates]

    assert classes(like="kraj") == ["n", "n", "pr", "adv"]
    assert classes(like="kraj", word_class="adv") == ["adv"]
    with pytest.raises(LexforgeError, match="of the word class adj"):
        classes(like="kraj", word_class="adj")


def test_a_correction_drops_earlier_answers_and_says_what_holds(queued, item):
    card = card_for(item("tečaj"), queued.lexicon())
    answered = card.answered(False)
    assert answered.narrowed_by == [f"lacks {card.question.form}"]

    anew = corrected(queued, answered, lemma="tečaj")
    assert anew.narrowed_by == ["lemma tečaj"]
    assert anew.candidates == corrected(queued, card, lemma="tečaj").candidates


def test_suggested_model_words_begin_as_typed_and_fit_the_word(queued, item):
    card = card_for(item("lozinku"), queued.lexicon())
    lemmas = [each.lemma for each in model_words(queued, card, "s", lemma="lozinka")]
    assert lemmas[0] == "slika" and "selo" not in lemmas
    assert all(corrected(queued, card, lemma="lozinka", like=each) for each in lemmas)


def test_a_reviewer_gets_only_the_kinds_they_chose(queued):
    assert next_card(queued, "ana").item.kind == "new"
    assert next_card(queued, "ana", Pool.NAMES.kinds).item.kind == "name"
