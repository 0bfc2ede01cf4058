"""The audit: entries that the corpus shows to be wrong, each with its evidence and its repair."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from enum import StrEnum
from functools import partial
from math import log, log1p
from operator import methodcaller
from typing import Any, NamedTuple

from lexforge import progress
from lexforge.counting import word_counts
from lexforge.curation import repairs
from lexforge.curation.edits import Edit, reinflection, save_edit, with_rows_changed
from lexforge.discovery.attestation import Attestation
from lexforge.discovery.inflections import Inflections
from lexforge.discovery.kinds import Kind
from lexforge.discovery.misfits import Misfit, Misfits
from lexforge.discovery.missing_forms import MissingForm
from lexforge.discovery.series import Series
from lexforge.discovery.strays import Contained, find_contained, with_stray_endings
from lexforge.discovery.unknown import triage_of, usages_in
from lexforge.discovery.vocabulary import Vocabulary
from lexforge.errors import first_few
from lexforge.languages.lookalikes import in_one_script, script_of
from lexforge.lexicon import Lexeme, Lexicon
from lexforge.lexicon.edits import RowChanges
from lexforge.project import Project
from lexforge.store import decisions
from lexforge.store.decisions import Action, Decision

_WORDS_SEARCHED = 100_000
_FORMS_SHOWN = 5
# Scores are on the scale of a misfit's: the log of each telling form's uses, summed.
_MISSING_WEIGHT = 0.25
_CONTAINED_WEIGHT = 0.002  # Such a lexeme costs no coverage, so it comes last.
_CERTAIN = 10.0
# Such words are another lexeme's, or misspelt.
_EXPLAINED = {Kind.DIACRITICS, Kind.YAT, Kind.EXCLUDED, Kind.BROKEN_ENTRY, Kind.ABBREVIATION}


class Problem(StrEnum):
    PARADIGM = "paradigm"
    MISSING_FORM = "missing-form"
    MISSING_SERIES = "missing-series"
    FORM_OF_ANOTHER = "form-of-another"
    MIXED_SCRIPT = "mixed-script"


# Given the project and the reviewer's name, it makes the change and logs it.
Repair = Callable[[Project, str], Decision]


class Finding(NamedTuple):
    lexeme: Lexeme
    problem: Problem
    suggestion: str
    evidence: str
    score: float  # the higher, the surer and the more it matters
    repair: Repair
    repaired: Lexeme | None = None  # as the repair would leave it, if it inflects anew
    word: str = ""  # an unknown word that a repair of the paradigm would make known

    def summary(self) -> str:
        return f"{self.lexeme.lemma} ({self.problem}): {self.suggestion}"

    def as_row(self) -> dict[str, Any]:
        return {
            "lemma": self.lexeme.lemma,
            "class": self.lexeme.word_class,
            "problem": self.problem.value,
            "suggestion": self.suggestion,
            "evidence": self.evidence,
            "score": round(self.score, 2),
        }


def audit(project: Project, top: int | None = None) -> list[Finding]:
    """The entries that are likely wrong, the surest first, less those that were called right.

    Without a corpus, only mixed scripts are found.
    """
    with progress.task("Comparing the entries with the corpus"):
        return still_open(project, audit_lexicon(project, project.lexicon()))[:top]


def still_open(project: Project, findings: Sequence[Finding]) -> list[Finding]:
    """Those that nobody has dismissed or repaired since they were found."""
    with project.store.reading() as db:
        rejections = decisions.having(action=Action.REJECT, word="")
        dismissed = {each.detail for each in decisions.load(db, rejections, decisions.STANDING)}
    lexicon = project.lexicon()
    return [
        each
        for each in findings
        if each.summary() not in dismissed
        and each.lexeme in lexicon.lookup(each.lexeme.lemma)
        and not (each.word and each.word in lexicon)
    ]


def audit_lexicon(project: Project, lexicon: Lexicon) -> list[Finding]:
    """The findings in any lexicon, against the project's corpus."""
    # A source may have one lexeme twice.
    found = {x.summary(): x for x in _findings(project, lexicon)}
    return sorted(found.values(), key=lambda each: (-each.score, each.summary()))


def dismiss(project: Project, reviewer: str, finding: Finding) -> Decision:
    """Log that the entry is right as it is, so that later audits leave this finding out."""
    return repairs.dismiss(project, reviewer, None, finding.summary())


def _findings(project: Project, lexicon: Lexicon) -> Iterator[Finding]:
    vocabulary = Vocabulary(word_counts(project), lexicon)
    triage = triage_of(project, vocabulary)
    usages = usages_in(vocabulary.unknown_spellings.head(_WORDS_SEARCHED))
    kinds = {word: diagnosis.kind for word, (_, diagnosis) in triage.diagnoses(usages).items()}
    unknown = {word: each.count for word, each in usages.items() if kinds[word] not in _EXPLAINED}
    attestation = Attestation(vocabulary, triage.inflections)

    relatives = triage.families.relatives(list(unknown))
    misfits = list(Misfits(triage.inflections, attestation, unknown, relatives))
    yield from (_of_misfit(each, attestation) for each in misfits)
    gained = {form for each in misfits for form in each.gained}
    lacking = [word for word in unknown if kinds[word] is Kind.MISSING_FORM and word not in gained]
    gaps: dict[Series | Lexeme, dict[str, MissingForm]] = defaultdict(dict)
    for word, missing in triage.missing_forms.among(lacking).items():
        gaps[missing.series or missing.lexeme][word] = missing
    for where, forms in gaps.items():
        counts = {word: unknown[word] for word in forms}
        if isinstance(where, Series):
            yield from _of_series(where, forms, counts, lexicon)
        else:
            yield _of_missing_forms(where, forms, counts)
    yield from (_of_contained(each, attestation) for each in find_contained(attestation))
    yield from _of_mixed_scripts(lexicon, triage.inflections)


def _of_misfit(misfit: Misfit, attestation: Attestation) -> Finding:
    old, new = misfit.member.lexeme, misfit.better.template.fill(misfit.root)
    model = attestation.model_word(misfit.better, besides=old.lemma)
    sides = {"the corpus has": _by_count(misfit.gained), "the entry gives": misfit.lost.items()}
    evidence = "; ".join(f"{side} {_listed(forms)}" for side, forms in sides.items() if forms)
    suggestion = f"inflect like {model} ({', '.join(each.paradigm for each in new.entries)})"
    repair = _saving(reinflection, old, new)
    return Finding(old, Problem.PARADIGM, suggestion, evidence, misfit.score, repair, new)


def _of_series(
    series: Series, forms: Mapping[str, MissingForm], counts: Mapping[str, int], lexicon: Lexicon
) -> Iterator[Finding]:
    """The new endings are analysed only, since the paradigm has a standard form in each cell."""
    cells = {(x.paradigm, tag) for y in forms.values() for x in y.lexeme.entries for tag in y.tags}
    endings = defaultdict(list)
    for name in sorted({name for name, _ in cells if name}):
        for row in lexicon.paradigm(name).endings:
            if (name, row.tag) in cells and row.form.endswith(series.old) and row.analysable:
                endings[name].append(row._replace(form=series.variant(row.form), generable=False))
    if endings:
        attested = _by_count(counts)
        missing = forms[attested[0][0]]
        yield Finding(
            missing.lexeme,
            Problem.MISSING_SERIES,
            f"add -{series.new} beside -{series.old} to its paradigm and those like it",
            f"{len(forms):,} words in {len(endings):,} paradigms look like {missing.tags[0]}: "
            + _listed(attested),
            _MISSING_WEIGHT * sum(map(log1p, counts.values())),
            partial(repairs.add_series, endings=endings),
            word=attested[0][0],
        )


def _of_missing_forms(
    lexeme: Lexeme, forms: Mapping[str, MissingForm], counts: Mapping[str, int]
) -> Finding:
    attested = _by_count(counts)
    first = attested[0][0]
    return Finding(
        lexeme,
        Problem.MISSING_FORM,
        f"add {', '.join(sorted(forms))}",
        f"the corpus has {_listed(attested)}; {first} {forms[first].reason()}",
        _MISSING_WEIGHT * sum(map(log, counts.values())),
        _saving(repairs.form_edit, lexeme, {x: each.tags for x, each in forms.items()}),
    )


def _of_contained(contained: Contained, attestation: Attestation) -> Finding:
    lexeme, other = contained.member.lexeme, contained.within.lexeme
    uses = sum(attestation.counts[form] for form in contained.member.forms())
    return Finding(
        lexeme,
        Problem.FORM_OF_ANOTHER,
        f"retire it, and keep {other.lemma}",
        f"all its forms are forms of {other.lemma}; its lemma is {contained.tag}",
        _CONTAINED_WEIGHT * log1p(uses),
        partial(save_edit, edit=Edit(lexeme, None)),
    )


def _of_mixed_scripts(lexicon: Lexicon, inflections: Inflections) -> Iterator[Finding]:
    def finding(lexeme: Lexeme, word: str, suggestion: str, repair: Repair) -> Finding:
        strays = dict.fromkeys(x for x in word if x not in in_one_script(word))
        letters = ", ".join(f"{x} is {script_of(x).title()}" for x in strays)
        evidence = f"in {word}, the {letters}"
        return Finding(lexeme, Problem.MIXED_SCRIPT, suggestion, evidence, _CERTAIN, repair)

    for (lexeme, _, _), clean in with_stray_endings(inflections):
        repair = _saving(_respelling, lexeme, clean)
        yield finding(lexeme, next(iter(clean)), f"write {', '.join(clean.values())}", repair)
    for lexeme in lexicon.lexemes:
        if (lemma := in_one_script(lexeme.lemma)) == lexeme.lemma:
            continue
        if any(each.word_class == lexeme.word_class for each in lexicon.lookup(lemma)):
            retire = partial(save_edit, edit=Edit(lexeme, None))
            yield finding(lexeme, lexeme.lemma, f"retire it, and keep {lemma}", retire)
        else:
            strays = {ord(x): y for x, y in zip(lexeme.lemma, lemma, strict=True) if x != y}
            entries = tuple(x.respelt(methodcaller("translate", strays)) for x in lexeme.entries)
            new = Lexeme(lemma, lexeme.word_class, entries)
            respell = partial(save_edit, edit=Edit(lexeme, new))
            yield finding(lexeme, lexeme.lemma, f"write {lemma}", respell)._replace(repaired=new)


def _saving(plan: Callable[..., Edit], *arguments: object) -> Repair:
    """The edit is planned only when it is wanted, on the lexicon as it is by then."""
    return lambda project, reviewer: save_edit(project, reviewer, plan(project, *arguments))


def _respelling(project: Project, lexeme: Lexeme, clean: Mapping[str, str]) -> Edit:
    mixed = tuple(row for row in project.lexicon().inflect(lexeme) if row.form in clean)
    changes = RowChanges(mixed, tuple(row._replace(form=clean[row.form]) for row in mixed))
    return with_rows_changed(project, Edit(lexeme, lexeme), changes)


def _by_count(counts: Mapping[str, int]) -> list[tuple[str, int]]:
    return sorted(counts.items(), key=lambda each: (-each[1], each[0]))


def _listed(counts: Iterable[tuple[str, int]]) -> str:
    return first_few((f"{form} ({count:,})" for form, count in counts), _FORMS_SHOWN)
