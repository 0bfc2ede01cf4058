"""Segmenters learnt from examples: a network for each layer, and rules for the simplex."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Self

import torch

from lexforge import progress
from lexforge.errors import LexforgeError
from lexforge.files.models import SavedModel
from lexforge.lexicon import Lexicon
from lexforge.segmentation.labels import encode
from lexforge.segmentation.model import (
    ENDING,
    MAX_LETTERS,
    Morph,
    Segmentation,
    spelling,
    with_guessed_types,
)
from lexforge.segmentation.neural.lattice import best_morphs
from lexforge.segmentation.neural.letters import ConvolutionalEnsemble
from lexforge.segmentation.neural.network import Network, fit
from lexforge.segmentation.neural.semimarkov import SemiMarkov
from lexforge.segmentation.options import Kind, Options
from lexforge.segmentation.segmenter import Segmenter, lemmas_of, needing, plain_words
from lexforge.segmentation.simplex import SimplexRules

MORPHS, FORMATION = "morphs", "formation"


@dataclass
class Supervised(Segmenter):
    kind: Kind
    typed: bool
    networks: dict[str, Network]  # by layer
    simplex_rules: SimplexRules | None

    @classmethod
    def train(
        cls, examples: Sequence[Segmentation], options: Options, lemmas: Collection[str]
    ) -> Self:
        examples = _usable(examples)
        layers = {MORPHS: examples, FORMATION: _formation_examples(examples)}
        networks = {}
        for layer, words in layers.items():
            if words:
                progress.note(f"Learning the {layer} of {len(words):,} words.")
                networks[layer] = _trained_network(words, options, lemmas)
        return cls(options.kind, examples[0].typed, networks, SimplexRules.learn(examples))

    @classmethod
    def from_saved(cls, saved: SavedModel) -> Self:
        settings, networks = saved.settings, {}
        kind = Kind(settings["kind"])
        for layer, own_settings in settings["networks"].items():
            network = networks[layer] = _network_class(kind)(own_settings).eval()
            network.load_arrays(
                {name.removeprefix(f"{layer}."): array for name, array in saved.arrays.items()}
            )
        rules = settings["simplex_rules"]
        return cls(kind, settings["typed"], networks, rules and SimplexRules(*rules))

    def _saved(self) -> SavedModel:
        settings = {
            "typed": self.typed,
            "networks": {layer: network.settings for layer, network in self.networks.items()},
            "simplex_rules": self.simplex_rules,
        }
        arrays = {
            f"{layer}.{name}": array
            for layer, network in self.networks.items()
            for name, array in network.to_arrays().items()
        }
        return SavedModel(settings, arrays)

    def _segment(
        self, words: list[str], lexicon: Lexicon | None, together: bool
    ) -> list[Segmentation]:
        lemmas = lemmas_of(lexicon)
        company = lemmas | plain_words(words) if together else lemmas
        layers = {
            layer: best_morphs(
                words, network.scorer(company), network.labels, network.letters_at_once
            )
            for layer, network in self.networks.items()
        }
        found = [each if self.typed else each.untyped() for each in layers[MORPHS]]
        if FORMATION in layers:
            found = [
                each._replace(
                    formation=tuple(Morph(m.text) for m in own.morphs if m.type != ENDING)
                )
                for each, own in zip(found, layers[FORMATION], strict=True)
            ]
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
    words: Sequence[Segmentation], options: Options, lemmas: Collection[str]
) -> Network:
    if options.kind is Kind.DEFAULT:
        words = with_guessed_types(words)
    examples, labels = encode(each.morphs for each in words)
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(options.seed)
        network = _network_class(options.kind).untrained(examples, labels, options)
        network.add_words(lemmas)
        fit(network, examples, options)
    return network


def _network_class(kind: Kind) -> type[Network]:
    if kind in (Kind.DEFAULT, Kind.CNN):
        return SemiMarkov if kind is Kind.DEFAULT else ConvolutionalEnsemble
    with needing("transformers"):
        from lexforge.segmentation.neural.pretrained import BoundaryBert, LetterBert
    return LetterBert if kind is Kind.BERT else BoundaryBert
