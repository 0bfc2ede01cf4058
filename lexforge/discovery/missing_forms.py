"""Words that a known lexeme would have under a closely related paradigm."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lexforge.discovery.families import Families
from lexforge.discovery.vocabulary import Vocabulary
from lexforge.discovery.kinds import Kind, Verdict, Verdicts
from lexforge.lexicon import Lexeme

_COMMON_INFLECTIONS = 250
_INFLECTIONS_TRIED = 4
_SHORTEST_ROOT = 2
# Of a lexeme's forms, the share that another paradigm must also give to count as its variant.
_VARIANT_OVERLAP = 0.65


class _Inflection(NamedTuple):
    """A common way to inflect: a paradigm, perhaps after a prefix such as naj-."""

    prefix: str
    paradigm: str


class _Split(NamedTuple):
    prefix: str
    root: str
    ending: str


class _Gap(NamedTuple):
    lexeme: Lexeme
    tag: str
    own_forms: set[str]
    other_forms: set[str]  # under the related paradigm


class MissingForms:
    def __init__(self, vocabulary: Vocabulary, families: Families) -> None:
        self._vocabulary, self._families = vocabulary, families
        self._lexicon = lexicon = vocabulary.lexicon
        uses: Counter[_Inflection] = Counter()
        self._companions: dict[str, set[_Inflection]] = defaultdict(set)
        shapes = Counter(
            tuple([(each.stem.removesuffix(each.lemma_stem), each.paradigm) for each in entries])
            for _, _, entries, _, _ in lexicon.lexemes
        )
        for shape, count in shapes.items():
            if count > 1:
                inflections = [_Inflection(*pair) for pair in shape]
                uses.update(dict.fromkeys(inflections, count))
                self._companions[inflections[0].paradigm].update(inflections)

        # (prefix, ending) -> (lemma ending, word class) -> inflections, the commonest first
        self._rules: dict[tuple[str, str], dict[tuple[str, str], list[_Inflection]]] = {}
        for inflection, _ in uses.most_common(_COMMON_INFLECTIONS):
            paradigm = lexicon.paradigm(inflection.paradigm)
            for ending, rows in paradigm.by_form.items():
                by_lemma = self._rules.setdefault((inflection.prefix, ending), {})
                by_lemma.setdefault((rows[0].lemma, paradigm.word_class), []).append(inflection)
        self._prefixes = sorted({prefix for prefix, _ in self._rules})
        self._lemma_endings = {end for rule in self._rules.values() for end, _ in rule}

    def verdicts(self, words: Sequence[str]) -> Verdicts:
        gaps = self._gaps(words)
        relatives = self._families.relatives([word.lower() for word in gaps])
        counts = self._vocabulary.counts_of(
            {form for word, gap in gaps.items() for form in (word, *gap.own_forms)}, column="form"
        )
        verdicts = {}
        for word, gap in gaps.items():
            # "vlade" could be a form of vladati, but vladom and vladama show another lexeme.
            strangers = set(relatives.get(word.lower(), ())) - set(map(str.lower, gap.other_forms))
            lexeme_count = sum(counts.get(form, 0) for form in gap.own_forms)
            if len(strangers) < 2 and counts.get(word, 0) <= lexeme_count + 2:
                reason = f"looks like {gap.lexeme.lemma} {gap.tag}, which its entry does not give"
                verdicts[word] = Verdict(Kind.MISSING_FORM, reason, gap.lexeme.lemma)
        return verdicts

    def _gaps(self, words: Sequence[str]) -> dict[str, _Gap]:
        splits = {word: list(self._splits(word)) for word in words}
        roots = {split.root for found in splits.values() for split in found}
        longest = max(map(len, self._lemma_endings), default=0)
        beginnings = {root[:_SHORTEST_ROOT] for root in roots}
        lexemes_of = defaultdict(list)
        for lexeme in self._lexicon.lexemes:
            if (lemma := lexeme.lemma)[:_SHORTEST_ROOT] in beginnings:
                for cut in range(max(_SHORTEST_ROOT, len(lemma) - longest), len(lemma) + 1):
                    if lemma[:cut] in roots:
                        lexemes_of[lemma[:cut]].append(lexeme)
        gaps = {}
        for word, found in splits.items():
            tried = (
                self._gap(each, split) for split in found for each in lexemes_of.get(split.root, ())
            )
            if gap := next(filter(None, tried), None):
                gaps[word] = gap
        return gaps

    def _splits(self, word: str) -> Iterator[_Split]:
        for prefix in filter(word.startswith, self._prefixes):
            for cut in range(len(word), len(prefix) + _SHORTEST_ROOT - 1, -1):
                if (prefix, word[cut:]) in self._rules:
                    yield _Split(prefix, word[len(prefix) : cut], word[cut:])

    def _gap(self, lexeme: Lexeme, split: _Split) -> _Gap | None:
        prefix, root, ending = split
        inflections = self._rules[prefix, ending].get(
            (lexeme.lemma[len(root) :], lexeme.word_class)
        )
        if not inflections:
            return None
        first = lexeme.entries[0]
        own = self._lexicon.paradigm(first.paradigm)
        stems = self._lexicon.entry_stems(first)[:1]
        own_forms = {stem.form + spelling for stem in stems for spelling in own.by_form}
        own_tags = {row.tag for row in own.endings}
        for inflection in inflections[:_INFLECTIONS_TRIED]:
            endings = self._lexicon.paradigm(inflection.paradigm).by_form
            tag = endings[ending][0].tag
            forms = {prefix + root + spelling for spelling in endings}
            if tag in own_tags:
                related = len(own_forms & forms) >= _VARIANT_OVERLAP * len(own_forms)
            else:  # a degree that lexemes like this one have as a further entry
                related = inflection in self._companions.get(first.paradigm, ())
            if related:
                return _Gap(lexeme, tag, own_forms, forms)
        return None
