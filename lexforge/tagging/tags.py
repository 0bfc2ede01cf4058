"""The tags that a model chooses from, and the parts through which they share weights."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from lexforge.files.conllu import EMPTY, Word, parse_pairs
from lexforge.learning.arrays import Sparse, indicator

MAX_PARTS = 320
_AGREEMENT = (("Case", "Number"), ("Gender", "Number"), ("Case", "Gender", "Number"))


class Tag(NamedTuple):
    """The three tag columns. They are predicted as one, so they never contradict each other."""

    upos: str
    xpos: str
    feats: str

    @classmethod
    def of(cls, word: Word) -> "Tag":
        return cls(word.upos, word.xpos, word.feats)

    @property
    def msd(self) -> str:
        """XPOS, or UPOS and FEATS in a treebank that has no XPOS."""
        return self.xpos if self.xpos != EMPTY else f"{self.upos} {self.feats}"

    @property
    def word_class(self) -> str:
        return self.xpos[0] if self.xpos != EMPTY else self.upos

    def parts(self) -> list[str]:
        """What this tag shares with others: Ncfsg and Agpfsgy are both feminine genitives."""
        features = parse_pairs(self.feats)
        word_class = self.word_class
        parts = [f"tag {self.msd}", f"class {word_class}", f"upos {self.upos}"]
        parts += [f"{name}={value}" for name, value in features.items()]
        if self.xpos != EMPTY:
            parts += [f"{word_class}{n}{code}" for n, code in enumerate(self.xpos[1:], 1)]
        for names in _AGREEMENT:
            if all(name in features for name in names):
                parts.append("+".join(features[name] for name in names))
        return parts


class TagIndex:
    """Numbered tags. `composition` is a matrix of tags by `parts`."""

    def __init__(self, tags: Sequence[Tag], parts: Sequence[str]) -> None:
        self.tags, self.parts = tags, parts
        self.numbers = {tag: number for number, tag in enumerate(tags)}
        self.by_msd: dict[str, list[int]] = defaultdict(list)
        for tag, number in self.numbers.items():
            self.by_msd[tag.msd].append(number)
        columns = {part: number for number, part in enumerate(parts)}
        self.composition: Sparse = indicator(
            ([columns[part] for part in tag.parts() if part in columns] for tag in tags), len(parts)
        )

    def __len__(self) -> int:
        return len(self.tags)

    def __getitem__(self, number: int) -> Tag:
        return self.tags[number]

    @classmethod
    def learn(cls, seen: Counter[Tag], unseen: Iterable[Tag] = ()) -> "TagIndex":
        """`unseen` tags, which only the lexicon has, are scored through their parts alone."""
        frequency: Counter[str] = Counter()
        for tag, count in seen.items():
            # The letters of an Apertium tag such as <n><f> have no positions.
            for part in (each for each in tag.parts() if not each.startswith("<")):
                # Rare whole tags give way first: their other parts still tell them apart.
                frequency[part] += count if part.startswith("tag ") else 10 * count
        msds = {tag.msd for tag in seen}
        tags = [tag for tag, _ in seen.most_common()]
        tags += {tag.msd: tag for tag in sorted(unseen) if tag.msd not in msds}.values()
        return cls(tags, [part for part, _ in frequency.most_common(MAX_PARTS)])
