"""Named entities, as MISC marks them."""

from typing import NamedTuple

from lexforge.errors import LexforgeError
from lexforge.files.conllu import Sentence
from lexforge.tagging.treebanks import NAME_KEY, OUTSIDE


class Entity(NamedTuple):
    start: int
    end: int  # the position after its last word
    kind: str


def entities_in(sentence: Sentence) -> list[Entity]:
    """The names that IOB labels mark. An I- with no B- before it begins a name too."""
    found: list[Entity] = []
    for position, word in enumerate(sentence.words):
        label = word.get_misc(NAME_KEY) or OUTSIDE
        if label == OUTSIDE:
            continue
        place, _, kind = label.partition("-")
        if place not in ("B", "I") or not kind:
            raise LexforgeError(
                f"{sentence.place}: word {word.id} has {NAME_KEY}={label}. "
                "Write O, or B- or I- and a class, as in B-per."
            )
        if place == "I" and found and (found[-1].end, found[-1].kind) == (position, kind):
            found[-1] = found[-1]._replace(end=position + 1)
        else:
            found.append(Entity(position, position + 1, kind))
    return found
