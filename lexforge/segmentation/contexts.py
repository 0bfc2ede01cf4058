"""What `MorphCounts` counts: the contexts of a word's spans and gaps, and their outcomes.

A gap lies between two letters, or at an edge of the word. All words of a call have one length.
"""

from collections.abc import Sequence

import numpy as np

from lexforge.learning.arrays import Counts, Hashes, Indices
from lexforge.learning.hashing import HashedStrings
from lexforge.segmentation.labels import Label, LabelledWord
from lexforge.segmentation.model import PREFIX, ROOT, is_vowel
from lexforge.segmentation.spans import all_spans, span_number

# A span is a morph in one of three roles. Any other may still have a boundary at its ends.
AS_PREFIX, AS_ROOT, AS_SUFFIX, UNCUT, CUT_BEFORE, CUT_AFTER, CUT_AT_BOTH = range(SPAN_OUTCOMES := 7)
IN_ROOT, IN_AFFIX, BEFORE_ROOT, AFTER_ROOT, BETWEEN_AFFIXES = range(GAP_OUTCOMES := 5)
SPAN_CONTEXTS = 5  # see `hash_spans`
# Letters seen to the left and to the right of a gap. `frames_of` reads the first two.
ALL = 999
WINDOWS = np.array([
    (ALL, 0), (0, ALL), (ALL, 1), (ALL, 3), (1, ALL), (3, ALL),
    (2, 2), (3, 1), (1, 3), (3, 3), (4, 2), (2, 4), (5, 1), (5, 4),
])  # fmt: skip
# A span's frame is the rest of its word. In "pre|pis|ati", "pre" mostly stands before a root, and
# "ati" mostly after one. Each side does so never, sometimes or mostly, which makes nine frames.
NEVER, SOMETIMES, MOSTLY = range(GRADES := 3)
FRAMES = GRADES * GRADES
GRADE_SHARES, MIN_AFFIX_WORDS = (0.05, 0.35), 4


def outcomes_of(words: Sequence[LabelledWord], labels: Sequence[Label]) -> tuple[Indices, Indices]:
    """Those of the spans and of the gaps, in the shapes of their hashes."""
    roles = [{PREFIX: AS_PREFIX, ROOT: AS_ROOT}.get(label.type, AS_SUFFIX) for label in labels]
    morphs = [(n, a, b, roles[label]) for n, each in enumerate(words) for a, b, label in each.spans]
    gaps = np.full((len(words), len(words[0].word) + 1), BETWEEN_AFFIXES, np.int8)
    for row, start, end, role in morphs:
        gaps[row, start + 1 : end] = IN_ROOT if role == AS_ROOT else IN_AFFIX
        if role == AS_ROOT:
            gaps[row, start], gaps[row, end] = BEFORE_ROOT, AFTER_ROOT
    is_cut = ~np.isin(gaps, (IN_ROOT, IN_AFFIX))
    before, after = (is_cut[:, edge] for edge in all_spans(len(words[0].word)))
    spans = np.select([before & after, before, after], [CUT_AT_BOTH, CUT_BEFORE, CUT_AFTER], UNCUT)
    rows, starts, ends, as_morph = np.transpose(morphs)
    spans[rows, span_number(starts, ends)] = as_morph
    return np.dstack([spans.astype(np.int8)] * SPAN_CONTEXTS), np.dstack([gaps] * len(WINDOWS))


def frames_of(counts: Counts) -> Indices:
    """Each span's frame, from `counts[word, gap, window, outcome]`."""

    def grade(window: int, wanted: int) -> Indices:
        times, total = counts[:, :, window, wanted], counts[:, :, window].sum(axis=2)
        grades = np.digitize(times / (total + 1), GRADE_SHARES)
        return np.where(times >= MIN_AFFIX_WORDS, grades, NEVER).astype(np.int8)

    before, after = grade(0, BEFORE_ROOT), grade(1, AFTER_ROOT)
    before[:, 0] = after[:, -1] = MOSTLY
    starts, ends = all_spans(counts.shape[1] - 1)
    return np.asarray(GRADES * before[:, starts] + after[:, ends])


def hash_spans(words: Sequence[str], contexts: int = SPAN_CONTEXTS) -> Hashes:
    """[word, span, context]. A context's number is added, as they all share one table."""
    starts, ends = all_spans(len(words[0]))
    letters = HashedStrings(words)
    vowels = {ord(letter): "a" for letter in set("".join(words)) if is_vowel(letter)}
    chosen = [
        (letters, starts, ends),
        (letters, starts, ends + 1),
        (letters, starts - 1, ends),
        (letters, starts, ends - 1),  # ruk-a, ruč-ni
        (HashedStrings([word.translate(vowels) for word in words]), starts, ends),  # rod-, rad-
    ][:contexts]
    hashes = [each.part(np.arange(len(words))[:, None], start, end) for each, start, end in chosen]
    return np.dstack([each + np.uint64(context) for context, each in enumerate(hashes)])


def hash_gaps(words: Sequence[str], windows: int = len(WINDOWS)) -> Hashes:
    """[word, gap, window]. A number is added for the window, and the gap's place in it."""
    gaps = np.arange(len(words[0]) + 1)[:, None]
    left, right = WINDOWS[:windows].T
    starts, ends = np.maximum(gaps - left, -1), np.minimum(gaps + right, len(gaps))
    hashes = HashedStrings(words).part(np.arange(len(words))[:, None, None], starts, ends)
    hashes += ((gaps - starts) * len(WINDOWS) + np.arange(windows)).astype(np.uint64)
    return hashes
