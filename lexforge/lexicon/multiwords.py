"""Inflecting a lemma of several words like another, word by word."""

from collections.abc import Sequence

from lexforge.lexicon.analyser import Lexicon
from lexforge.lexicon.induction import tag_parts
from lexforge.lexicon.model import Entry, Lexeme, Row
from lexforge.lexicon.templates import shared_prefix, template_of


def multiword_like(lemma: str, model: Lexeme, lexicon: Lexicon, gap: str = " ") -> Lexeme | None:
    """The lexeme in which each word changes as the model's does; None if they do not match.

    Words that never change may differ freely: "point of view" is like "rule of law".
    """
    rows = lexicon.inflect(model)
    forms = [row.form for row in rows if row.generable] or [row.form for row in rows]
    old, new = model.lemma.split(gap), lemma.split(gap)
    spelt = [old, *(form.split(gap) for form in forms)]
    before, after = _unchanging(spelt), _unchanging([words[::-1] for words in spelt])
    only_last_changes = before >= len(old) - 1 and not 0 < after < len(old)
    found = template_of(model, lexicon)[0].lexeme_for(lemma)
    if found and (only_last_changes or len(new) == len(old)):
        return found
    if after and before + after == len(old) - 1 and len(new) > before + 1:  # one inner word changes
        old_end, new_end = (gap + gap.join(words[before + 1 :]) for words in (old, new))
        alike = _with_other_end(model, old_end, new_end, lexicon)
        if alike and (found := template_of(alike, lexicon)[0].lexeme_for(lemma)):
            return found
    return _form_by_form(lemma, model, rows, gap)


def slips_in(model: Lexeme, lexicon: Lexicon) -> dict[str, str]:
    """Forms of a written-out multiword that are cut short, and the right ones: "Velikoj Goric".

    Its word is unknown. Another form has that word whole, and the lexicon reads it in this cell.
    """
    if any(entry.paradigm for entry in model.entries):
        return {}
    rows, right = lexicon.inflect(model), {}
    for column in zip(*(row.form.split() for row in rows), strict=False):
        cells = {word: [tag_parts(x.tag)[-2:] for x in lexicon.analyze(word)] for word in column}
        for row, word in zip(rows, column, strict=True):
            whole = [x for x in cells if x.startswith(word) and tag_parts(row.tag)[-2:] in cells[x]]
            if len(whole) == 1 and not cells[word]:
                right[row.form] = " ".join(whole[0] if x == word else x for x in row.form.split())
    return right


def _unchanging(forms: Sequence[Sequence[str]]) -> int:
    """How many words at the start are the same in all forms."""
    columns = list(zip(*forms, strict=False))
    return next((n for n, words in enumerate(columns) if len(set(words)) > 1), len(columns))


def _with_other_end(model: Lexeme, old: str, new: str, lexicon: Lexicon) -> Lexeme | None:
    """Make "look off" from "look up"; None if those words lie in a paradigm."""

    def swap(text: str) -> str:
        return text.removesuffix(old) + new if text.endswith(old) else text

    entries = []
    for entry in model.entries:
        middle = tuple(
            x if isinstance(x, str) else Row(swap(x.form), swap(x.lemma), swap(x.tag), *x[3:])
            for x in entry.middle
        )
        entry = Entry(swap(entry.stem), swap(entry.lemma_stem), entry.paradigm, middle, *entry[4:])
        if all(row.form.endswith(new) for row in lexicon.inflect(Lexeme("", "", (entry,)))):
            entries.append(entry)
        elif entry.generable:  # The others spell the old words another way: agir d' for agir de.
            return None
    return Lexeme(swap(model.lemma), model.word_class, tuple(entries)) if entries else None


def _form_by_form(lemma: str, model: Lexeme, rows: Sequence[Row], gap: str) -> Lexeme | None:
    """An entry for each row: Velik-oj Goric-i gives Nov-oj Gradišk-i."""
    old, new = model.lemma.split(gap), lemma.split(gap)
    spelt = [text.split(gap) for row in rows for text in (row.form, row.headword())]
    if any(len(words) != len(old) for words in (new, *spelt)) or len(old) == 1:
        return None
    roots = [len(shared_prefix(words)) for words in zip(old, *spelt, strict=True)]
    endings = [word[root:] for word, root in zip(old, roots, strict=True)]
    if not all(map(str.endswith, new, endings)):
        return None
    stems = list(map(str.removesuffix, new, endings))

    def respell(text: str) -> str:
        parts = zip(stems, text.split(gap), roots, strict=True)
        return gap.join(stem + word[root:] for stem, word, root in parts)

    entries = (
        Entry(
            respell(row.form),
            respell(row.headword()),
            "",
            (Row("", "", row.tag.partition(f"#{gap}")[0]),),
            row.analysable,
            row.generable,
        )
        for row in rows
    )
    return Lexeme(lemma, model.word_class, tuple(dict.fromkeys(entries)))
