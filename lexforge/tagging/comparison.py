"""Several taggers on one gold file: accuracy by text type, and which differences are real."""

import re
from collections.abc import Iterator, Sequence
from operator import eq
from pathlib import Path
from string import ascii_lowercase
from typing import NamedTuple

import numpy as np

from lexforge.errors import LexforgeError, require
from lexforge.files.conllu import EMPTY, Sentence
from lexforge.files.writing import replacing
from lexforge.learning.arrays import Mask
from lexforge.tagging.alignment import Alignment
from lexforge.tagging.model import Layer
from lexforge.tagging.schemes import Decoder, Positional, from_universal, positional_tags
from lexforge.tagging.tags import Tag
from lexforge.tagging.treebanks import has_layer, read_treebank

ALL_TEXTS = "all"
SIGNIFICANCE = 0.05
MAX_TAGGERS = len(ascii_lowercase)
MOST_INFERRED_TYPES = 8
TYPE_COMMENTS = ("text_type", "genre")
MEASURES = ("tag", "lemma", *(name.replace("_", " ") for name in Positional._fields))


class CochranTest(NamedTuple):
    cochran_q: float
    p: float
    kendall_w: float


class Standing(NamedTuple):
    """One tagger on one measure and type of text. The last three are of all taggers together."""

    text_type: str
    measure: str
    tagger: str
    words: int
    accuracy: float
    groups: str  # taggers that share a letter do not differ significantly
    cochran_q: float
    p: float
    kendall_w: float


def compare_taggers(
    gold: Path, predicted: Sequence[Path], by: str | None = None, encoding: str = "utf-8"
) -> list[Standing]:
    """Rank the taggers on each of MEASURES. `by` is the comment that gives the text type."""
    if not 0 < len(predicted) <= MAX_TAGGERS:
        raise LexforgeError(f"Give 1 to {MAX_TAGGERS} files to compare, not {len(predicted)}.")
    files = [read_treebank(path, encoding) for path in (gold, *predicted)]
    found = positional_tags([[word for each in file for word in each.words] for file in files])
    decoders = [decoder for decoder in found if decoder]
    if None in found:
        raise LexforgeError(
            f"{(gold, *predicted)[found.index(None)]} has no UPOS, and its XPOS is not "
            "MULTEXT-East, PDT or Slovak National Corpus tags. Add UPOS and FEATS to it."
        )
    outputs = zip(files[1:], decoders[1:], strict=True)
    outcomes = np.dstack([_outcomes(Alignment.of(files[0], o), decoders[0], d) for o, d in outputs])
    counted = np.array(
        [
            [tagged, word.lemma != EMPTY, *(tagged and bool(v) for v in decoders[0](Tag.of(word)))]
            for sentence in files[0]
            for tagged in [has_layer(sentence, Layer.TAGS)]
            for word in sentence.words
        ]
    )
    types = np.repeat(list(_text_types(files[0], by)), [len(each.words) for each in files[0]])
    subsets = {name: types == name for name in dict.fromkeys(types.tolist())}
    if ALL_TEXTS in subsets:
        subsets[repr(ALL_TEXTS)] = subsets.pop(ALL_TEXTS)
    subsets = {ALL_TEXTS: np.ones(len(types), bool)} | (subsets if len(subsets) > 1 else {})
    names = _names(predicted)
    return [
        standing
        for text_type, chosen in subsets.items()
        for n, measure in enumerate(MEASURES)
        for standing in _standings(text_type, measure, names, outcomes[chosen & counted[:, n], n])
    ]


def cochran_test(right: Mask) -> CochranTest:
    """Cochran's test on a matrix of words by taggers, and Kendall's W of the words' rankings."""
    from scipy.stats import chi2

    words, taggers = right.shape
    by_tagger, by_word = right.sum(axis=0).astype(float), right.sum(axis=1)
    disagreement = (by_word * (taggers - by_word)).sum()
    if not disagreement:
        return CochranTest(0.0, 1.0, 0.0)
    spread = ((by_tagger - by_tagger.mean()) ** 2).sum()
    q = float(taggers * (taggers - 1) * spread / disagreement)
    return CochranTest(q, float(chi2.sf(q, taggers - 1)), q / (words * (taggers - 1)))


def homogeneous_groups(right: Mask) -> list[range]:
    """The longest runs of columns, which are in order of accuracy, that do not differ."""
    groups: list[range] = []
    for start in range(right.shape[1]):
        end = start + 1
        while end < right.shape[1] and cochran_test(right[:, start : end + 1]).p >= SIGNIFICANCE:
            end += 1
        if not groups or end > groups[-1].stop:
            groups.append(range(start, end))
    return groups


def plot_comparison(standings: Sequence[Standing], path: Path) -> None:
    """Draw the accuracy of whole tags for each text type, with 95% intervals and the groups."""
    require("plots", "matplotlib")
    from matplotlib import rc_context
    from matplotlib.figure import Figure
    from scipy.stats import binomtest

    if path.suffix.lower() not in (".png", ".svg", ".pdf"):
        raise LexforgeError(f"Cannot draw {path}: end its name in .png, .svg or .pdf.")
    panels: dict[str, list[Standing]] = {}
    for standing in standings:
        if standing.measure == MEASURES[0]:
            panels.setdefault(standing.text_type, []).append(standing)
    height = sum(0.8 + 0.3 * len(rows) for rows in panels.values()) + 0.5
    with rc_context({"text.parse_math": False}), replacing(path) as file:
        figure = Figure((8, height), layout="constrained")
        grid = figure.subplots(len(panels), squeeze=False, sharex=True)
        for axes, (text_type, rows) in zip(grid[:, 0], panels.items(), strict=True):
            for place, row in enumerate(rows):
                hits = round(row.accuracy * row.words / 100)
                low, high = binomtest(hits, row.words).proportion_ci(method="wilson")
                axes.plot([100 * low, 100 * high], [place, place], color="tab:blue")
                axes.plot(row.accuracy, place, "o", color="tab:blue")
            axes.set_yticks(range(len(rows)), [f"{row.tagger} ({row.groups})" for row in rows])
            axes.set_ylim(len(rows) - 0.5, -0.5)
            axes.set_title(
                f"{text_type}: {row.words:,} words, Q = {row.cochran_q:.1f}, p = {row.p:.2g}",
                loc="left",
                fontsize="medium",
            )
            axes.grid(axis="x", alpha=0.3)
        axes.set_xlabel("Tags right, %. Taggers that share a letter do not differ significantly.")
        figure.savefig(file, format=path.suffix[1:].lower())


def _outcomes(words: Alignment, read_gold: Decoder, read_output: Decoder) -> Mask:
    """Words by MEASURES. If one side must be read through UD, so is the other where it can be."""
    sides = [[each.word for each in side] for side in words]
    if from_universal in (read_gold, read_output) and {*positional_tags(sides)} == {from_universal}:
        read_gold = read_output = from_universal
    right = np.zeros((len(words.gold), len(MEASURES)), bool)
    for row, (gold, output) in zip(right, words.pairs(), strict=True):
        if output:
            agree = [*map(eq, read_gold(Tag.of(gold.word)), read_output(Tag.of(output.word)))]
            row[:] = all(agree), gold.word.lemma == output.word.lemma, *agree
    return right


def _standings(
    text_type: str, measure: str, names: Sequence[str], right: Mask
) -> Iterator[Standing]:
    if not len(right):
        return
    order = np.argsort(-right.sum(axis=0), kind="stable")
    groups = dict(zip(ascii_lowercase, homogeneous_groups(right[:, order]), strict=False))
    tested = cochran_test(right)
    for place, tagger in enumerate(order.tolist()):
        letters = "".join(letter for letter, group in groups.items() if place in group)
        accuracy = round(100 * float(right[:, tagger].mean()), 2)
        yield Standing(text_type, measure, names[tagger], len(right), accuracy, letters, *tested)


def _text_types(sentences: Sequence[Sentence], by: str | None) -> Iterator[str]:
    """A comment holds until the next one. With none, the sentence web.hr-12 is of type web.hr."""
    present = [
        key for key in ([by] if by else TYPE_COMMENTS) if any(s.comment(key) for s in sentences)
    ]
    if by and not present:
        raise LexforgeError(f"No gold sentence has a comment '# {by} = ...'. Change --by.")
    if present:
        current = "other"
        for sentence in sentences:
            yield (current := sentence.comment(present[0]) or current)
        return
    stems = [re.split(r"[\d:]", sentence.comment("sent_id") or "")[0] for sentence in sentences]
    are_types = len(set(stems)) <= MOST_INFERRED_TYPES
    for stem in stems:
        yield (are_types and stem.strip("-_. ")) or "other"


def _names(paths: Sequence[Path]) -> list[str]:
    short = [path.name.removesuffix(".conllu") for path in paths]
    return short if len(set(short)) == len(short) else list(map(str, paths))
