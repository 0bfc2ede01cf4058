"""How well the ranker does on words that the lexicon really lacks, by a treebank's labels."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from lexforge import progress
from lexforge.discovery import NOISE, explain
from lexforge.errors import LexforgeError
from lexforge.files.conllu import EMPTY, Sentence, Word, parse_pairs, read_conllu
from lexforge.lexicon import Analysis
from lexforge.project import Project
from lexforge.ranking.building import predict
from lexforge.tagsets import tagset_of
from lexforge.tagsets.attributes import NAME_TYPE, to_universal

SURE = 0.9
_TOP = 3
_NEARLY_ALL = 95  # A treebank cuts a few words out of longer strings.
# Lexicons often keep a name among the nouns, and a participle with its verb.
_CLASSES = {
    "NOUN": {"NOUN"},
    "PROPN": {"PROPN", "NOUN"},
    "VERB": {"VERB"},
    "ADJ": {"ADJ", "VERB"},
    "ADV": {"ADV"},
}
_NAME_TYPES = {"person": {"given name", "surname", "patronymic"}, "place": {"place"}}
_NO_WORD = re.compile("(Foreign|Typo|Abbr)=Yes")
_HOMONYM_OR_STRESS = re.compile("[¹²³⁴\N{COMBINING ACUTE ACCENT}]")


class TreebankScore(NamedTuple):
    """Percentages of a treebank's unknown words, and None where there are no such words."""

    group: str  # "common" or "names"
    words: int
    right_at_1: float | None
    right_at_3: float | None
    ceiling: float | None  # the same test, of the lexicon's own readings of rare words
    kept: float | None  # not set aside as noise
    sure: float | None  # the first candidate's probability is `SURE` or more
    right_when_sure: float | None
    in_corpus: float | None

    @property
    def lacks_text(self) -> bool:
        """Whether the treebank's sentences, which are evidence for the ranker, are in no corpus."""
        return self.in_corpus is not None and self.in_corpus < _NEARLY_ALL


class _Label(NamedTuple):
    lemma: str
    upos: str
    gender: str  # of a noun or a name, if the treebank says
    names: str  # "person" or "place", if the treebank says


class _Outcome(NamedTuple):
    right_at_1: bool
    right_at_3: bool
    kept: bool
    sure: bool
    in_corpus: bool


def evaluate_against(
    project: Project, treebanks: Sequence[str | Path], encoding: str = "utf-8"
) -> list[TreebankScore]:
    """Score the candidates for the open-class words of CoNLL-U files that the lexicon lacks.

    A candidate is right if it agrees with a label in lemma, word class, a noun's gender, and person
    against place where both the treebank and the lexicon's tags tell them apart.
    """
    labels = _read_labels(treebanks, encoding)
    lexicon = project.lexicon()
    unknown = [word for word in labels if word not in lexicon]
    if not unknown:
        raise LexforgeError("The lexicon knows all the treebank's words. Give a larger treebank.")
    judge = _Judge(project, labels)
    outcomes: dict[str, list[_Outcome]] = {"common": [], "names": []}
    answers = zip(explain(project, unknown), predict(project, unknown, _TOP), strict=True)
    for triaged, (word, candidates, _) in progress.track(answers, "Predicting", len(unknown)):
        right = [judge.agrees(word, lexicon.only([x.lexeme]).analyze(word)) for x in candidates]
        sure = any(each.probability >= SURE for each in candidates[:1])
        outcomes[_group(word)].append(
            _Outcome(any(right[:1]), any(right), triaged.kind not in NOISE, sure, triaged.count > 0)
        )
    return [
        TreebankScore(
            group=group,
            words=len(found),
            right_at_1=_percent(each.right_at_1 for each in found),
            right_at_3=_percent(each.right_at_3 for each in found),
            ceiling=_percent(judge.on_known_words(group)),
            kept=_percent(each.kept for each in found),
            sure=_percent(each.sure for each in found),
            right_when_sure=_percent(each.right_at_1 for each in found if each.sure),
            in_corpus=_percent(each.in_corpus for each in found),
        )
        for group, found in outcomes.items()
    ]


class _Judge:
    """Compares readings with labels, by the attributes that all notations of tags share."""

    def __init__(self, project: Project, labels: dict[str, Counter[_Label]]) -> None:
        self._labels, self._lexicon = labels, project.lexicon()
        self._attributes = cache(tagset_of(project).attributes)
        tags = (row.tag for each in self._lexicon.paradigms.values() for row in each.endings)
        self._names_are_typed = any(NAME_TYPE in self._attributes(tag) for tag in tags)

    def agrees(self, word: str, readings: Iterable[Analysis]) -> bool:
        return any(self._matches(each, label) for each in readings for label in self._labels[word])

    def on_known_words(self, group: str) -> Iterator[bool]:
        """Words that occur once are most like unknown ones. A name must be known as a name."""
        for word, labels in self._labels.items():
            if labels.total() == 1 and _group(word) == group and self._lexicon.lists(word):
                readings = self._lexicon.analyze(word)
                if any(_group(each.lemma) == group for each in readings):
                    yield self.agrees(word, readings)

    def _matches(self, reading: Analysis, label: _Label) -> bool:
        stated = self._attributes(reading.tag)
        genders = stated.get("Gender", "").split("/")
        allowed = {to_universal({"Gender": each})[1].get("Gender") for each in genders} - {None}
        wanted_types = self._names_are_typed and _NAME_TYPES.get(label.names)
        return (
            self._plain(reading.lemma) == self._plain(label.lemma)
            and to_universal(stated)[0] in _CLASSES[label.upos]
            and not (label.gender and allowed and allowed.isdisjoint(label.gender.split(",")))
            and (not wanted_types or stated.get(NAME_TYPE) in wanted_types)
        )

    def _plain(self, lemma: str) -> str:
        return _HOMONYM_OR_STRESS.sub("", self._lexicon.spelling.spell(lemma))


def _read_labels(paths: Sequence[str | Path], encoding: str) -> dict[str, Counter[_Label]]:
    labels: dict[str, Counter[_Label]] = defaultdict(Counter)
    for path in paths:
        for sentence in read_conllu(Path(path), encoding):
            for form, label in _labelled_words(sentence):
                labels[form][label] += 1
    if not labels:
        raise LexforgeError(
            f"{', '.join(map(str, paths))} has no words with a lemma and one of the classes "
            f"{', '.join(_CLASSES)}. Give a CoNLL-U file with LEMMA and UPOS."
        )
    return dict(labels)


def _labelled_words(sentence: Sentence) -> Iterator[tuple[str, _Label]]:
    """Plain words of three letters or more, in small letters unless they are names."""
    for word in (token.words[0] for token in sentence.tokens() if len(token.words) == 1):
        form, is_name = word.form, word.upos == "PROPN"
        is_plain = _is_letters(form) and len(form) > 2 and form[1:] == form[1:].lower()
        is_labelled = word.upos in _CLASSES and word.lemma != EMPTY
        if not is_plain or not is_labelled or _NO_WORD.search(word.feats):
            continue
        if word.lemma[0].isupper() == is_name:
            gender = parse_pairs(word.feats).get("Gender", "") * (is_name or word.upos == "NOUN")
            names = _what_it_names(word, sentence) * is_name
            yield form if is_name else form.lower(), _Label(word.lemma, word.upos, gender, names)


def _is_letters(form: str) -> bool:
    """Vowel signs, as in Devanagari, are marks."""
    return all(unicodedata.category(each)[0] in "LM" for each in form)


def _what_it_names(word: Word, sentence: Sentence) -> str:
    if re.search("NER=.-per|NameType=(Giv|Sur|Pat)", word.feats + word.misc):
        return "person"
    # The first word of a longer place name may be anything: Kralja Tomislava.
    goes_on = any("NER=I-" in each.misc for each in sentence.words[int(word.id) :][:1])
    is_place = "NameType=Geo" in word.feats or ("NER=B-loc" in word.misc and not goes_on)
    return "place" if is_place else ""


def _group(word: str) -> str:
    return "names" if word[:1].isupper() else "common"


def _percent(results: Iterable[bool]) -> float | None:
    counts = Counter(results)
    return round(100 * counts[True] / counts.total(), 1) if counts else None
