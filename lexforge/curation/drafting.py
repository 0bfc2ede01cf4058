"""Drafting a new lexeme from its lemma, and a model word or a paradigm."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from shlex import quote

from lexforge import progress
from lexforge.errors import LexforgeError, did_you_mean
from lexforge.lexicon import Lexeme, Lexicon
from lexforge.lexicon.analyser import MAX_WORD_LENGTH
from lexforge.lexicon.initials import InitialUsage, split_initial, with_initial, without_initial
from lexforge.lexicon.multiwords import multiword_like, slips_in
from lexforge.lexicon.tables import generates_its_lemma
from lexforge.lexicon.templates import (
    ROOT,
    TAIL,
    Template,
    paradigm_templates,
    prefixed_parts,
    template_of,
    without_alternation,
)
from lexforge.project import Project, lexicon_of
from lexforge.store import lexemes, paradigms
from lexforge.tagsets import tagset_of
from lexforge.tagsets.attributes import CATEGORY

# What comes along with a word that is pasted from a table or a list, and a cell with no word.
_STRAY_SIGNS = re.compile(r'^["„“”«»(\[]|["“”«»;,:|]$|\D[,;|]\S| / |^\W+$')


def draft_lexeme(
    project: Project, lemma: str, *, like: str | None = None, paradigm: str | None = None
) -> Lexeme:
    """Derive the stem and entries of a new lexeme, without storing it.

    `like` copies all entries of a known lexeme. Where it names homonyms that inflect
    differently, `paradigm` picks one of them.
    """
    paradigm = paradigm and unicodedata.normalize("NFC", paradigm)
    if like is not None:
        return _obvious_one(project, homonym_drafts(project, lemma, like, paradigm), like)
    if paradigm is None:
        raise LexforgeError(f"Say how {lemma!r} inflects, with --like LEMMA or --paradigm NAME.")
    with project.store.reading() as db:
        parts = prefixed_parts(paradigm, paradigms.names(db))
        lexicon = Lexicon([], paradigms.by_names(db, [paradigm, *parts]))
        if paradigm not in lexicon.paradigms:
            hint = did_you_mean(paradigm, paradigms.names(db))
            raise LexforgeError(f"There is no paradigm {paradigm!r}.{hint}")
    may_be_a_sign = len(lexicon.paradigms[paradigm].endings) == 1 and len(lemma) == 1
    lemma = checked_lemma(project.language.spell(lemma), lemma if may_be_a_sign else "")
    templates = paradigm_templates(lexicon.paradigms[paradigm], parts)
    if draft := _first_fit(lemma, templates, lexicon):
        return _initial_usage(project, lemma).applied(draft)
    raise _misfit(lemma, f"by {paradigm}", templates)


def homonym_drafts(
    project: Project, lemma: str, like: str, paradigm: str | None = None
) -> list[Lexeme]:
    """The new lexeme after each homonym of `like` that it fits. There is at least one."""
    like = checked_lemma(project.language.spell(like), like)
    lemma = checked_lemma(project.language.spell(lemma), like)
    with project.store.reading() as db:
        named = lexemes.by_lemmas(db, [like], lexemes.IN_USE)
        lexicon = lexicon_of(db, named or lexemes.by_lemmas(db, [like.lower()], lexemes.IN_USE))
    models = [each for each in lexicon.lexemes if paradigm in (None, *final_paradigms(each))]
    if not models:
        wanted = f"{like!r} with the paradigm {paradigm}" if paradigm else repr(like)
        analyses = project.lexicon().analyze(like)
        if lemmas := dict.fromkeys(each.lemma for each in analyses if each.lemma != like):
            hint = f"It is a form of: {', '.join(lemmas)}"
        else:
            hint = f"For known words that {lemma} resembles: lexforge predict {quote(lemma)}"
        raise LexforgeError(f"The lexicon has no lemma {wanted}. {hint}")
    # That a dix reads "color" and never writes it says nothing of a word that inflects like it.
    models = [each for each in models if _forms(each, lexicon)] or [*map(_two_way, models)]
    if " " in like:
        models = [_without_slips(each, project.lexicon()) for each in models]
    usage = _initial_usage(project, lemma)
    drafts = [
        _opening_like(model, draft, usage, lexicon)
        for model in models
        if (draft := _inflected_like(lemma, without_initial(model, lexicon), lexicon))
    ]
    if drafts:
        return list(dict.fromkeys(drafts))
    if " " in lemma or " " in like:
        raise LexforgeError(
            f"{lemma!r} cannot inflect like {like!r} word by word. Name a model of as many words, "
            "which end alike. If only the last word changes, give --paradigm alone."
        )
    plain = without_initial(models[0], lexicon)
    raise _misfit(lemma, f"like {like!r}", _templates(plain, lexicon)[-1:])


def checked_lemma(lemma: str, model: str = "") -> str:
    """A typed lemma in NFC. "C++" passes, but "romobil;" or "-" needs a model that is as odd."""
    lemma = unicodedata.normalize("NFC", re.sub(" +", " ", lemma.strip()))
    if not lemma or not lemma.isprintable() or len(lemma) > MAX_WORD_LENGTH:
        raise LexforgeError(
            f"{lemma[:40]!r} is not a lemma: give 1 to {MAX_WORD_LENGTH} printable characters."
        )
    if _STRAY_SIGNS.search(lemma) and not _STRAY_SIGNS.search(model):
        raise LexforgeError(f"{lemma!r} is not a lemma. Give one, without quotes or punctuation.")
    return lemma


def _obvious_one(project: Project, drafts: Sequence[Lexeme], like: str) -> Lexeme:
    """The draft that has the forms of all others, if those are not other words that inflect."""
    with project.store.reading() as db:
        lexicon = lexicon_of(db, drafts)
    forms = {draft: _forms(draft, lexicon) for draft in drafts}
    tags = {
        draft: [row.tag for row in lexicon.inflect(draft) if row.form == draft.lemma]
        for draft in drafts
    }

    def is_verb(draft: Lexeme) -> bool:
        return tagset_of(project).attributes(tags[draft][0]).get(CATEGORY) == "verb"

    def gives_way(other: Lexeme) -> bool:
        return forms[other] <= forms[best] and (
            len(forms[other]) == 1 < len(forms[best])  # kraj, a preposition beside the noun
            or not set(tags[other]).isdisjoint(tags[best])  # the same word, with forms missing
            or (is_verb(other) and is_verb(best))  # once for each transitivity
        )

    best = max(drafts, key=lambda draft: (len(forms[draft]), len(lexicon.inflect(draft))))
    if others := [draft for draft in drafts if draft != best]:
        if not all(map(gives_way, others)):
            raise _ambiguity(like, forms, tags)
        passed = "; ".join(dict.fromkeys(tags[other][0] for other in others))
        progress.note(f"Took the {like!r} that has most forms, {tags[best][0]}, over: {passed}")
    return best


def _ambiguity(
    like: str, forms: dict[Lexeme, set[str]], tags: dict[Lexeme, list[str]]
) -> LexforgeError:
    """List the homonyms, each with the paradigm and the forms that fewest others share."""
    names = Counter(name for draft in forms for name in final_paradigms(draft))
    owners = Counter(form for each in forms.values() for form in each)
    lines = [f"{like!r} names several lexemes that inflect differently. Add one of:"]
    for draft, own in forms.items():
        name = min(final_paradigms(draft), key=names.__getitem__, default="")
        telling = sorted(own, key=lambda form: (owners[form], len(form), form))[:3]
        lines.append(f"  --paradigm {quote(name)}  {tags[draft][0]}: {', '.join(telling)}")
    return LexforgeError("\n".join(lines))


def final_paradigms(lexeme: Lexeme) -> list[str]:
    return list(dict.fromkeys(entry.paradigm for entry in lexeme.entries if entry.paradigm))


def _forms(lexeme: Lexeme, lexicon: Lexicon) -> set[str]:
    return {row.form for row in lexicon.inflect(lexeme) if row.generable}


def _two_way(lexeme: Lexeme) -> Lexeme:
    return lexeme._replace(entries=tuple(each._replace(generable=True) for each in lexeme.entries))


def _without_slips(model: Lexeme, lexicon: Lexicon) -> Lexeme:
    right = slips_in(model, lexicon)
    for slip, form in right.items():
        progress.note(f"The model has {slip!r}, which was read as {form!r}.")
    entries = (each._replace(stem=right.get(each.stem, each.stem)) for each in model.entries)
    return model._replace(entries=tuple(entries))


def _inflected_like(lemma: str, model: Lexeme, lexicon: Lexicon) -> Lexeme | None:
    if " " in model.lemma:
        draft = multiword_like(lemma, model, lexicon)
    elif " " in lemma and len(_forms(model, lexicon)) > 1:
        return None  # Rijeka does not say what becomes of "Stara" in Stara Gradiška.
    elif not (draft := _first_fit(lemma, _templates(model, lexicon), lexicon)):
        draft = multiword_like(lemma, model, lexicon, gap="-")
    return draft if draft and generates_its_lemma(draft, lexicon) else None


def _initial_usage(project: Project, lemma: str) -> InitialUsage:
    """Most dictionaries have no initial paradigm, and then their lexemes need not be read."""
    with project.store.reading() as db:
        stemless = lexemes.by_stems(db, [""], lexemes.IN_USE)
        few = lexicon_of(db, [each for each in stemless if each.lemma[:1] == lemma[0]])
    needed = any(split_initial(each, few)[0] for each in few.lexemes)
    return InitialUsage(project.lexicon() if needed else few)


def _opening_like(model: Lexeme, draft: Lexeme, usage: InitialUsage, lexicon: Lexicon) -> Lexeme:
    """The draft with the model's mutation if it begins alike, and else with that of its letter."""
    own = split_initial(model, lexicon)[0]
    usual = usage.usual(draft, always=bool(own))
    begins_alike = usual and (
        own.letters == usual.letters if own else model.lemma.startswith(usual.letters)
    )
    return with_initial(own if begins_alike else usual, draft)


def _templates(model: Lexeme, lexicon: Lexicon) -> list[Template]:
    """The model as it is, and then without its yat, but never without a prefix such as ne-."""
    plain = without_alternation(model, lexicon)
    shapes = [model, plain] if _forms(plain, lexicon) == _forms(model, lexicon) else [model]
    return [template_of(shape, lexicon)[0] for shape in shapes]


def _first_fit(lemma: str, templates: Sequence[Template], lexicon: Lexicon) -> Lexeme | None:
    drafts = filter(None, (template.lexeme_for(lemma) for template in templates))
    return next((draft for draft in drafts if generates_its_lemma(draft, lexicon)), None)


def _misfit(lemma: str, manner: str, templates: Sequence[Template]) -> LexforgeError:
    if not templates or any(template.lexeme_for(lemma) for template in templates):
        reason = "the entry would not generate its own lemma"
    else:
        ending = re.sub(f"[{ROOT}{TAIL}]+", "-", templates[0].lemma)
        reason = f"that needs a lemma in {ending}"
    return LexforgeError(
        f"{lemma!r} cannot inflect {manner}: {reason}. For candidates: lexforge predict {lemma}"
    )
