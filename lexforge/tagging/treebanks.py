"""From treebank files to what a model trains on."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from lexforge.errors import LexforgeError
from lexforge.files.conllu import EMPTY, Sentence, read_conllu
from lexforge.tagging.arrays import Integers
from lexforge.tagging.control import Control
from lexforge.tagging.lookup import Lookup
from lexforge.tagging.model import Groundwork, Layer
from lexforge.tagging.passages import Features, Passage, features_of, passage_of
from lexforge.tagging.tags import Inventory, Tag

NAME_KEY, ROLE_KEY = "NER", "SRL"
OUTSIDE = "O"
UNTAGGED = -1
FOLDS = 10
STRIPPED_SHARE = 0.2
# This share of sentences is repeated without the lexicon, so that a model also works without it.
BLIND_SHARE = 0.1
_WHERE = {
    Layer.TAGS: "UPOS or XPOS",
    Layer.PARSE: "HEAD and DEPREL",
    Layer.NER: f"{NAME_KEY}= in MISC",
    Layer.SRL: f"{ROLE_KEY}= in MISC, with HEAD",
}


class TrainingData(NamedTuple):
    ground: Groundwork
    passage: Passage
    gold: Integers  # each token's tag, or UNTAGGED
    folds: Integers  # each sentence's; copies of a sentence share a fold


class _Example(NamedTuple):
    sentence: Sentence
    fold: int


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


def training_data(
    standard: Sequence[Sentence], nonstandard: Sequence[Sentence], lookup: Lookup, seed: int
) -> TrainingData:
    """Mix the sentences, look up their words, and number their tags and features."""
    chance = random.Random(seed)
    examples = [*_in_folds(standard), *_oversampled(nonstandard, standard, lookup, chance)]
    blind = chance.sample(examples, int(len(examples) * BLIND_SHARE)) if lookup.project else []
    sentences = [example.sentence for example in examples + blind]
    passage = passage_of(sentences, lookup, [False] * len(examples) + [True] * len(blind))

    tags: list[Tag | None] = []
    for sentence in sentences:
        tagged = has_layer(sentence, Layer.TAGS)
        tags += [Tag.of(word) if tagged else None for word in sentence.words]
    seen = Counter(filter(None, tags))
    inventory = Inventory.learn(seen, lookup.tags_like(seen))
    gold = np.array([inventory.numbers[tag] if tag else UNTAGGED for tag in tags])

    use_lexicon = lookup.project is not None
    names = (name for word in passage.types for name in features_of(word, use_lexicon))
    tagged_part = passage._replace(tokens=passage.tokens[gold != UNTAGGED])
    closed = lookup.language.closed_classes
    control = Control.learn(inventory, tagged_part, gold[gold != UNTAGGED], closed)
    folds = np.array([example.fold for example in examples + blind])
    ground = Groundwork(inventory, Features(names, use_lexicon), control)
    return TrainingData(ground, passage, gold, folds)


def _in_folds(sentences: Sequence[Sentence]) -> list[_Example]:
    # Stretches keep a document together, so its names are unknown to the other folds.
    return [_Example(each, n * FOLDS // len(sentences)) for n, each in enumerate(sentences)]


def _oversampled(
    nonstandard: Sequence[Sentence],
    standard: Sequence[Sentence],
    lookup: Lookup,
    chance: random.Random,
) -> Iterator[_Example]:
    """All the non-standard sentences, and then again until they match the standard in tokens."""
    examples = _in_folds(nonstandard)
    owed = max(sum(len(each.words) for each in part) for part in (standard, nonstandard))
    while examples and owed > 0:
        for sentence, fold in chance.sample(examples, len(examples)):
            if owed <= 0:
                return
            owed -= len(sentence.words)
            if chance.random() < STRIPPED_SHARE:
                sentence = Sentence(
                    [replace(word, form=lookup.stripped(word.form)) for word in sentence.words],
                    sentence.place,
                )
            yield _Example(sentence, fold)
