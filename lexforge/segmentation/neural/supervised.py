"""Segmenters learnt from examples: a network for each layer, and rules for the simplex."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import torch

from lexforge import progress
from lexforge.errors import LexforgeError
from lexforge.files.models import SavedModel
from lexforge.learning.packing import pack, within
from lexforge.learning.training import fit
from lexforge.lexicon import Lexicon
from lexforge.segmentation.base import Segmenter, lemmas_of
from lexforge.segmentation.labels import encode
from lexforge.segmentation.model import (
    ENDING,
    MAX_LETTERS,
    Morph,
    Segmentation,
    spelling,
    with_guessed_types,
)
from lexforge.segmentation.neural.letters import ConvolutionalEnsemble
from lexforge.segmentation.neural.network import SpanNetwork, transitions_in
from lexforge.segmentation.neural.semimarkov import SemiMarkov
from lexforge.segmentation.options import SegmenterKind, SegmenterOptions
from lexforge.segmentation.simplex import SimplexRules
from lexforge.segmentation.spans import by_length
from lexforge.segmentation.unfamiliar import in_alphabet

MAX_PASSES, MAX_GRADIENT_NORM = 60, 2.0
MORPHS, FORMATION = "morphs", "formation"


@dataclass
class Supervised(Segmenter):
    kind: SegmenterKind
    typed: bool
    networks: dict[str, SpanNetwork]  # by layer
    simplex_rules: SimplexRules | None
    alphabet: str  # of the examples; a file of release 0.1.0 has none, and reads words as they are

    @classmethod
    def train(
        cls, examples: Sequence[Segmentation], options: SegmenterOptions, relatives: Collection[str]
    ) -> Self:
        examples = _usable(examples)
        layers = {MORPHS: examples, FORMATION: _formation_examples(examples)}
        networks = {}
        for layer, words in layers.items():
            if words:
                progress.note(f"Learning the {layer} of {len(words):,} words.")
                networks[layer] = _trained_network(words, options, relatives)
        rules, alphabet = SimplexRules.learn(examples), networks[MORPHS].settings["alphabet"]
        return cls(options.kind, examples[0].typed, networks, rules, alphabet)

    @classmethod
    def unpack(cls, saved: SavedModel) -> Self:
        settings, networks = saved.settings, {}
        kind = SegmenterKind(settings["kind"])
        for layer, own_settings in settings["networks"].items():
            networks[layer] = _network_class(kind)(own_settings).eval()
            networks[layer].load(within(saved.arrays, layer))
        rules = settings["simplex_rules"] and SimplexRules(*settings["simplex_rules"])
        return cls(kind, settings["typed"], networks, rules, settings.get("alphabet", ""))

    def pack(self) -> SavedModel:
        settings = {
            "typed": self.typed,
            "networks": {layer: network.settings for layer, network in self.networks.items()},
            "simplex_rules": self.simplex_rules,
        }
        if self.alphabet:
            settings["alphabet"] = self.alphabet
        return SavedModel(
            settings, pack({name: each.parts() for name, each in self.networks.items()})
        )

    def _segment(
        self, words: list[str], lexicon: Lexicon | None, relatives: Collection[str]
    ) -> list[Segmentation]:
        lemmas, layers = lemmas_of(lexicon), {}
        for layer, each in self.networks.items():
            segment = each.with_relatives(lemmas.union(relatives)).segment
            layers[layer] = (
                in_alphabet(self.alphabet, segment, words) if self.alphabet else segment(words)
            )
        found = [each if self.typed else each.untyped() for each in layers[MORPHS]]
        for n, formed in enumerate(layers.get(FORMATION, ())):
            stem = formed.morphs[:-1] if formed.morphs[-1].type == ENDING else formed.morphs
            found[n] = found[n]._replace(formation=tuple(Morph(each.text) for each in stem))
        if rules := self.simplex_rules:
            found = [each._replace(simplexes=rules.predict(each, lemmas)) for each in found]
        return found


def _usable(examples: Sequence[Segmentation]) -> list[Segmentation]:
    """The examples that are checked and not too long: all typed if most are, and else none."""
    if guesses := sum(each.is_guess for each in examples):
        if guesses == len(examples):
            raise LexforgeError(
                f"All {guesses:,} words are marked as a model's guess, so there is nothing to "
                "learn from. Delete the mark or the confidence of those that you have checked."
            )
        progress.note(f"Skipped {guesses:,} words that are marked as a model's guess.")
        examples = [each for each in examples if not each.is_guess]
    usable = [each for each in examples if len(each.word) <= MAX_LETTERS]
    if len(usable) < len(examples):
        progress.note(f"Skipped {len(examples) - len(usable):,} of over {MAX_LETTERS} letters.")
    if not usable:
        raise LexforgeError("There are no segmented words to learn from. Give a training file.")
    typed = [each for each in usable if each.typed]
    if len(typed) * 2 > len(usable):
        if len(typed) < len(usable):
            progress.note(f"Skipped {len(usable) - len(typed):,} words whose morphs have no types.")
        return typed
    if typed:
        progress.note(f"Most words have no types, so those of {len(typed):,} words are not used.")
    return [each.untyped() for each in usable]


def _formation_examples(examples: Sequence[Segmentation]) -> list[Segmentation]:
    """Word-formation segments, with the rest of the word as an ending so that they spell it."""
    given = [each for each in examples if spelling(each.formation)]
    fitting = [each for each in given if each.word.startswith(spelling(each.formation))]
    if len(fitting) < len(given):
        progress.note(
            f"Skipped {len(given) - len(fitting):,} word-formation segmentations "
            "that do not spell the beginning of their word."
        )
    stems = with_guessed_types([Segmentation(each.formation) for each in fitting])
    endings = (each.word.removeprefix(spelling(each.formation)) for each in fitting)
    return [
        Segmentation((*stem.morphs, Morph(ending, ENDING))) if ending else stem
        for stem, ending in zip(stems, endings, strict=True)
    ]


def _trained_network(
    words: Sequence[Segmentation], options: SegmenterOptions, relatives: Collection[str]
) -> SpanNetwork:
    kind = _network_class(options.kind)
    if kind.guesses_types:
        words = with_guessed_types(words)
    examples, labels = encode(each.morphs for each in words)
    buckets = list(by_length(examples, lambda each: each.word).values())
    enough = min(kind.min_steps * kind.defaults.batch_size // len(examples), MAX_PASSES)
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(options.seed)
        network = kind.untrained(buckets, labels, options).with_relatives(relatives)
        network.allowed[transitions_in(examples)] = 0
        chosen = kind.defaults._replace(
            passes=options.epochs or max(kind.defaults.passes, enough),
            learning_rate=options.rate or network.default_rate(),
            max_gradient_norm=MAX_GRADIENT_NORM,
        )
        passes = network.passes(buckets, np.random.default_rng(options.seed))
        losses = fit(network, passes, len(examples), chosen, network.own_rates())
        for number, loss in enumerate(losses, 1):
            progress.note(f"Pass {number} of {chosen.passes}: loss {loss:.3f}")
    return network


def _network_class(kind: SegmenterKind) -> type[SpanNetwork]:
    if kind in (SegmenterKind.DEFAULT, SegmenterKind.CNN):
        return SemiMarkov if kind is SegmenterKind.DEFAULT else ConvolutionalEnsemble
    from lexforge.segmentation.neural.pretrained import BoundaryBert, LetterBert

    return LetterBert if kind is SegmenterKind.BERT else BoundaryBert
