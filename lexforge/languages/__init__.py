"""What lexforge knows about a language. Each is a TOML file; one without a file still works."""

import json
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import InitVar, asdict, dataclass, field, fields, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from corpora.spelling import Spelling
from lexforge.errors import LexforgeError, did_you_mean
from lexforge.files.opening import has_type, read_lines, read_toml

_BUNDLED = Path(__file__).parent
_CODE = re.compile(r"[a-z]{2,3}(?:[-_]\w+)*")
_EXAMPLES = {
    str: '"abc"',
    list[str]: '["a", "b"]',
    list[list[str]]: '[["e", "ije"]]',
    dict[str, str]: '{ "a" = "b" }',
    dict[str, list[str]]: '{ "č" = ["c"] }',
}
_CHOICES = {"multext_east": ("hbs", "slv", ""), "tokenizer": ("reldi", "obeliks", "")}


@dataclass(frozen=True)
class Language:
    """The keys of a language file. docs/languages.md explains each."""

    code: str
    name: str = ""
    alphabet: str = ""
    vowels: str = ""
    multext_east: str = ""  # a bundled table's name, or the text of the user's own
    dix: dict[str, str] = field(default_factory=dict)
    transliteration: dict[str, str] = field(default_factory=dict)
    split_digraphs: list[str] = field(default_factory=list)
    diacritics: dict[str, list[str]] = field(default_factory=dict)
    yat: list[list[str]] = field(default_factory=list)
    movable_vowels: str = ""
    closed_classes: list[str] = field(default_factory=list)
    tokenizer: str = ""
    corpus_labels: list[str] = field(default_factory=list)
    syllabic: str = ""
    keyboard: list[str] = field(default_factory=list)
    reflexives: list[str] = field(default_factory=list)
    # Asks a lexicon for its spelling. As no field, it is never saved, yet `replace` keeps it.
    learnt: InitVar[Callable[[], Spelling] | None] = None

    def __post_init__(self, learnt: Callable[[], Spelling] | None) -> None:
        vars(self)["learnt"] = learnt

    @cached_property
    def spelling(self) -> Spelling:
        """The rule of spelling: that of the lexicon, if this is the language of a project."""
        learnt: Callable[[], Spelling] | None = vars(self)["learnt"]
        return learnt() if learnt else Spelling(self.transliteration)

    def spell(self, word: str) -> str:
        """A typed word as the lexicon would write it."""
        return self.spelling.spell(word)

    def spelt_as(self, spelling: Callable[[], Spelling]) -> "Language":
        """The language with a lexicon's spelling, which is not asked for until it is needed."""
        return replace(self, learnt=spelling)

    def in_script_of(self, lemmas: Sequence[str]) -> "Language":
        """For a lexicon in Serbian Cyrillic, the language with that alphabet. Else itself."""
        table = self.transliteration
        if 2 * sum(lemma[:1].lower() in table for lemma in lemmas) <= len(lemmas):
            return self
        back = {ord(ours): other for other, ours in table.items() if len(ours) == 1}
        return replace(
            self,
            alphabet="".join(table),
            vowels=self.vowels.translate(back),
            syllabic=self.syllabic.translate(back),
            keyboard=[row.translate(back) for row in self.keyboard],
            reflexives=[word.translate(back) for word in self.reflexives],
            movable_vowels=self.movable_vowels.translate(back),
            yat=[[reflex.translate(back) for reflex in pair] for pair in self.yat],
            diacritics={},
            transliteration={},
            learnt=None,
        )


def find_language(code_or_file: str) -> Language:
    """The language with this code, such as "hr", or the one that a `.toml` file describes."""
    if code_or_file.lower().endswith(".toml"):
        return _read(Path(code_or_file))
    code = code_or_file.lower()
    if not _CODE.fullmatch(code):
        raise LexforgeError(
            f"{code_or_file!r} is not a language. Give a code such as hr, or a .toml file."
        )
    return _bundled(code) or Language(code)


def bundled_languages() -> list[Language]:
    return [_read(path) for path in sorted(_BUNDLED.glob("*.toml"))]


def language_setting(language: Language) -> str:
    """How a store remembers a language: a bundled one by its code, a user's file as a whole."""
    with suppress(LexforgeError):
        if language == find_language(language.code):
            return language.code
    return json.dumps(asdict(language))


def language_from_setting(setting: str) -> Language:
    return Language(**json.loads(setting)) if setting.startswith("{") else find_language(setting)


def _bundled(code: str) -> Language | None:
    """The bundled language that a code means: sl, and also slv and sl-SI."""
    code = re.split("[-_]", code.lower())[0]
    if (path := _BUNDLED / f"{code}.toml").exists():
        return _read(path)
    labelled = [each for each in bundled_languages() if code in each.corpus_labels]
    return labelled[0] if len(labelled) == 1 else None  # hbs is three of them


def _read(path: Path) -> Language:
    values = read_toml(path)
    table = values.get("multext_east")
    own_table = values.pop("multext_east") if isinstance(table, str) and "." in table else None
    types = {each.name: each.type for each in fields(Language)} | {"like": str}
    for key, value in values.items():
        if key not in types:
            raise LexforgeError(f"{path}: unknown key {key!r}.{did_you_mean(key, types)}")
        if not has_type(value, types[key]):
            example = _EXAMPLES[types[key]]  # type: ignore[index]
            raise LexforgeError(f"{path}: {key} must be written like {example}, not {value!r}.")
        if fault := _fault(key, value):
            raise LexforgeError(f"{path}: {key} {fault}")
    base = Language(path.stem)
    if like := values.pop("like", ""):
        base = replace(_bundled(like) or base, code=path.stem)
    for key in values.keys() & {"alphabet", "vowels", "syllabic", "movable_vowels"}:
        values[key] = "".join(dict.fromkeys(re.sub(r"[\s,]", "", values[key].lower())))
    if own_table:  # kept whole, so that a store or a tagger does not need the file
        values["multext_east"] = "\n".join(read_lines(path.parent / own_table)) + "\n"
    return replace(base, **values)


def _fault(key: str, value: Any) -> str:
    match key:
        case "like" if not (_CODE.fullmatch(value.lower()) and _bundled(value)):
            codes = sorted(each.stem for each in _BUNDLED.glob("*.toml"))
            return f"must be one of {', '.join(codes)}, not {value!r}."
        case "multext_east" | "tokenizer" if value not in _CHOICES[key]:
            return f"must be one of {', '.join(map(repr, _CHOICES[key]))}, not {value!r}."
        case "split_digraphs" if not all(re.fullmatch(r"\^?\w+\|\w+", each) for each in value):
            return 'must have a | in each piece, like ["in|jek", "^od|žal"].'
        case "yat" if not all(len(each) == 2 and all(each) for each in value):
            return f"must list pairs of spellings, like {_EXAMPLES[list[list[str]]]}."
        case "diacritics" | "transliteration":
            wrong = [each for each in value if len(each) != 1 or each != each.lower()]
            if wrong:
                return f"must have one small letter before each =, not {wrong[0]!r}."
            if key == "diacritics" and any("" in each for each in value.values()):
                return "has an empty spelling. Remove it."
    return ""
