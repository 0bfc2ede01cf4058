"""From treebank files to what a model trains on."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import compress
from pathlib import Path
from typing import NamedTuple

import numpy as np

from lexforge.errors import LexforgeError
from lexforge.files.conllu import EMPTY, Sentence, Word, read_conllu
from lexforge.learning.arrays import Indices
from lexforge.tagging.constraints import Constraints
from lexforge.tagging.features import FeatureIndex, features_of
from lexforge.tagging.lookup import LexiconLookup
from lexforge.tagging.model import Layer, Vocabularies
from lexforge.tagging.passages import Passage, WordType, passage_of
from lexforge.tagging.tags import Tag, TagIndex

NAME_KEY, ROLE_KEY = "NER", "SRL"
OUTSIDE = "O"
UNTAGGED = -1
FOLDS = 10
LEAST_SILVER_COUNT = 4
STRIPPED_SHARE = 0.2
# This share of sentences is repeated without the lexicon, so that a model also works without it.
SHARE_WITHOUT_LEXICON = 0.1
_WHERE = {
    Layer.TAGS: "UPOS or XPOS",
    Layer.PARSE: "HEAD and DEPREL",
    Layer.NER: f"{NAME_KEY}= in MISC",
    Layer.SRL: f"{ROLE_KEY}= in MISC, with HEAD",
}


class TaggedPassage(NamedTuple):
    """The training set."""

    vocabularies: Vocabularies
    passage: Passage
    gold: Indices  # each token's tag, or UNTAGGED
    folds: Indices  # each sentence's; copies of a sentence share a fold
    tagged: list[tuple[WordType, Tag, str]]  # the tagged tokens, with their lemmas


def has_layer(sentence: Sentence, layer: Layer) -> bool:
    """Whether the sentence is annotated on this layer. Treebanks often cover only a part."""
    words = sentence.words
    match layer:
        case Layer.TAGS:
            return all(word.upos != EMPTY or word.xpos != EMPTY for word in words)
        case Layer.PARSE:
            return all(word.head != EMPTY for word in words)
        case Layer.NER:
            return any(word.get_misc(NAME_KEY) for word in words)
        case Layer.SRL:
            return has_layer(sentence, Layer.PARSE) and any(w.get_misc(ROLE_KEY) for w in words)


class Entity(NamedTuple):
    start: int
    end: int  # the position after its last word
    kind: str


def entities_in(words: Sequence[Word], source: str) -> list[Entity]:
    """The names that IOB labels mark. An I- with no B- before it begins a name too."""
    found: list[Entity] = []
    for position, word in enumerate(words):
        label = word.get_misc(NAME_KEY) or OUTSIDE
        if label == OUTSIDE:
            continue
        place, _, kind = label.partition("-")
        if place not in ("B", "I") or not kind:
            raise LexforgeError(
                f"{source}: word {word.id} has {NAME_KEY}={label}. "
                "Write O, or B- or I- and a class, as in B-per."
            )
        if place == "I" and found and (found[-1].end, found[-1].kind) == (position, kind):
            found[-1] = found[-1]._replace(end=position + 1)
        else:
            found.append(Entity(position, position + 1, kind))
    return found


def read_treebank(path: Path, encoding: str = "utf-8") -> list[Sentence]:
    """The sentences of an annotated file. If it marks only names, other words become `NER=O`."""
    sentences = [sentence for sentence in read_conllu(path, encoding) if sentence.words]
    if not sentences:
        raise LexforgeError(f"{path} has no sentences. Give a CoNLL-U file.")
    words = [word for sentence in sentences for word in sentence.words]
    names = {word.get_misc(NAME_KEY) for word in words}
    if any(names) and OUTSIDE not in names:
        for word in words:
            word.set_misc(NAME_KEY, word.get_misc(NAME_KEY) or OUTSIDE)
    return sentences


def require_layers(sentences: Sequence[Sentence], layers: Sequence[Layer], source: str) -> None:
    for layer in layers:
        if not any(has_layer(sentence, layer) for sentence in sentences):
            raise LexforgeError(
                f"{source}: no sentence is annotated on the layer {layer.value!r} "
                f"({_WHERE[layer]}). Add a file that has it, or change --layers."
            )


def tagged_passage(
    standard: Sequence[Sentence],
    nonstandard: Sequence[Sentence],
    lookup: LexiconLookup,
    seed: int,
    silver: Sequence[Sentence] = (),
) -> TaggedPassage:
    """Mix the sentences, look up their words, and number their tags and features."""
    chance, use_lexicon = random.Random(seed), lookup.source is not None
    mix = [*_in_folds(standard), *_oversampled(nonstandard, standard, lookup, chance)]
    gold_tokens = sum(len(each.words) for each, _ in mix)
    mix += _in_folds(silver)
    repeated = chance.sample(mix, int(len(mix) * SHARE_WITHOUT_LEXICON) * use_lexicon)
    passage = passage_of([each for each, _ in mix], lookup, [each for each, _ in repeated])

    tagged = np.array([has_layer(sentence, Layer.TAGS) for sentence in passage.sentences])
    tagged = tagged[passage.by_sentence.rows]
    pairs = zip(passage.tokens.tolist(), passage.words, strict=True)
    tokens = [(passage.types[n], Tag.of(word), word.lemma) for n, word in compress(pairs, tagged)]
    seen = Counter(tag for _, tag, _ in tokens)
    tags = TagIndex.learn(seen, lookup.tags_like(seen))
    gold = np.full(len(tagged), UNTAGGED)
    gold[tagged] = [tags.numbers[tag] for _, tag, _ in tokens]

    names = _feature_names(passage, gold_tokens, use_lexicon)
    closed = lookup.language.closed_classes
    constraints = Constraints.learn(tags, (token[:2] for token in tokens), closed)
    vocabularies = Vocabularies(tags, FeatureIndex(names, use_lexicon), constraints)
    return TaggedPassage(
        vocabularies, passage, gold, np.array([n for _, n in mix + repeated]), tokens
    )


def _feature_names(passage: Passage, gold_tokens: int, use_lexicon: bool) -> Iterator[str]:
    """Silver data brings only its common features, and an unknown word stays unknown."""
    gold_forms = {passage.types[n].form for n in passage.tokens[:gold_tokens].tolist()}
    listed = {word.form for word in passage.types if word.listed.lemmas}
    counts: Counter[str] = Counter()
    for word, count in zip(passage.types, np.bincount(passage.tokens).tolist(), strict=True):
        own, *others = features_of(word, use_lexicon)
        if word.form in gold_forms:
            yield from (own, *others)
        else:
            counts.update(dict.fromkeys([own, *others] if word.form in listed else others, count))
    yield from (name for name, count in counts.items() if count >= LEAST_SILVER_COUNT)


def _in_folds(sentences: Sequence[Sentence]) -> list[tuple[Sentence, int]]:
    # Stretches keep a document together, so its names are unknown to the other folds.
    return [(each, n * FOLDS // len(sentences)) for n, each in enumerate(sentences)]


def _oversampled(
    nonstandard: Sequence[Sentence],
    standard: Sequence[Sentence],
    lookup: LexiconLookup,
    chance: random.Random,
) -> Iterator[tuple[Sentence, int]]:
    """All the non-standard sentences, and then again until they match the standard in tokens."""
    owed = max(sum(len(each.words) for each in part) for part in (standard, nonstandard))
    while nonstandard and owed > 0:
        for sentence, fold in chance.sample(_in_folds(nonstandard), len(nonstandard)):
            if owed <= 0:
                return
            owed -= len(sentence.words)
            if chance.random() < STRIPPED_SHARE:
                words = (replace(word, form=lookup.stripped(word.form)) for word in sentence.words)
                sentence = Sentence(list(words), sentence.place)
            yield sentence, fold
