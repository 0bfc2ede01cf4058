"""Raw text, a paragraph a line, into sentences of words. No character is lost or changed."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import redirect_stdout
from dataclasses import replace
from functools import partial
from io import StringIO
from itertools import pairwise
from typing import NamedTuple

from lexforge.files.conllu import Sentence, Word
from lexforge.languages import Language
from lexforge.tagging.token_rules import TokenRules

MAX_SENTENCE_WORDS = 500
# The tokenisers' patterns take quadratic time on long strings, so longer lines go in pieces.
_PIECE = re.compile(r".{1,3000}\Z|.{1,3000}[.!?]\s|.{1,3000}\s|.{3000}", re.DOTALL)
_TOKEN = re.compile(
    r"https?://\S+[\w/]|[@#]\w+|\d+(?:[.,:]\d+)+"
    r"|\w[\w\u0300-\u036f]*(?:[-'’.@]\w+)*|(\S)\1*"
)
_SENTENCE_END = re.compile(r"[.!?…]+[\"'”“»«)]*\s+(?=[\"'„“»«(]*(\w))")
_NO_SPACE = re.compile(r"\S+")
_ESCAPES = str.maketrans({" ": r"\s", "\t": r"\t", "\r": r"\r"})
_OTHER_SPACE = re.compile(r"\s")


class Cuts(NamedTuple):
    """Offsets in a paragraph at which words and sentences begin."""

    words: list[int]
    sentences: list[int]


def tokenise(
    paragraphs: Iterable[str],
    language: Language,
    nonstandard: bool = False,
    rules: TokenRules | None = None,
) -> Iterator[Sentence]:
    """Sentences with `sent_id`, `text` and spacing, by the tokeniser that the language names."""
    rules = rules or TokenRules()
    cut = _cutter(language, nonstandard, rules)
    for number, paragraph in enumerate(filter(None, map(str.strip, paragraphs)), 1):
        for position, spans in enumerate(_sentences_in(paragraph, cut), 1):
            text = _OTHER_SPACE.sub(" ", paragraph[spans[0].start : spans[-1].end])
            lines: list[Word | str] = [f"# newpar id = {number}"] if position == 1 else []
            lines += [f"# sent_id = {number}.{position}", f"# text = {text}"]
            yield Sentence([*lines, *_lines(paragraph, spans, rules)], f"paragraph {number}")


def learn_token_rules(sentences: Iterable[Sentence], language: Language) -> TokenRules:
    """A tokeniser that was made for the language is not corrected."""
    cut = None if language.tokenizer else lambda text: _plain_cuts(TokenRules(), text).words
    return TokenRules.learn(sentences, cut)


class _Span(NamedTuple):
    start: int
    end: int
    following: int  # where the next word starts


def _lines(paragraph: str, spans: list[_Span], rules: TokenRules) -> Iterator[Word | str]:
    number, before = 1, ""
    for start, end, following in spans:
        token = Word(str(number), paragraph[start:end])
        if end < len(paragraph) and (space := paragraph[end:following]) != " ":
            token.misc = f"SpacesAfter={_escaped(space)}" if space else "SpaceAfter=No"
        if len(words := rules.words_of(token.form, before)) == 1:
            yield token
        else:
            yield str(replace(token, id=f"{number}-{number + len(words) - 1}"))
            yield from (Word(str(n), form) for n, form in enumerate(words, number))
        number, before = number + len(words), token.form


def _sentences_in(paragraph: str, cut: Callable[[str], Cuts]) -> Iterator[list[_Span]]:
    borders = {len(paragraph)}
    openings: set[int] = set()
    for piece in _PIECE.finditer(paragraph):
        offset = piece.end() - len(piece[0].lstrip())
        cuts = cut(piece[0].strip()) if offset < piece.end() else Cuts([], [])
        borders.update(offset + n for n in (0, *cuts.words))
        openings.update(offset + n for n in (0, *cuts.sentences))
    words = [
        match.span()
        for start, end in pairwise(sorted(borders))
        for match in _NO_SPACE.finditer(paragraph, start, end)
    ]
    sentence: list[_Span] = []
    for (start, end), (following, _) in pairwise([*words, (len(paragraph), 0)]):
        if sentence and (start in openings or len(sentence) == MAX_SENTENCE_WORDS):
            yield sentence
            sentence = []
        sentence.append(_Span(start, end, following))
    yield sentence


def _escaped(space: str) -> str:
    return _OTHER_SPACE.sub(lambda match: f"\\u{ord(match[0]):04X}", space.translate(_ESCAPES))


def _cutter(language: Language, nonstandard: bool, rules: TokenRules) -> Callable[[str], Cuts]:
    if language.tokenizer == "reldi":
        return _reldi_cutter(language.code, nonstandard)
    if language.tokenizer == "obeliks":
        return _reldi_cutter("sl", nonstandard) if nonstandard else _obeliks_cuts
    return partial(_plain_cuts, rules)


def _plain_cuts(rules: TokenRules, text: str) -> Cuts:
    words = rules.corrected(text, [match.start() for match in _TOKEN.finditer(text)])
    # A full stop that stays with its word ends an abbreviation: M. Dupont.
    ends = (end for end in _SENTENCE_END.finditer(text) if end.start() in words)
    return Cuts(sorted(words), [end.end() for end in ends if not end[1].islower()])


def _obeliks_cuts(text: str) -> Cuts:
    import obeliks

    # It takes some kinds of space for line ends, and prints its warnings among our results.
    with redirect_stdout(StringIO()):
        [paragraph] = obeliks.run(_OTHER_SPACE.sub(" ", text), object_output=True)
    return _cuts_at([[word["start_char"] for word in each["sentence"]] for each in paragraph])


def _reldi_cutter(code: str, nonstandard: bool) -> Callable[[str], Cuts]:
    from reldi_tokeniser import tokeniser

    code = code if code in tokeniser.langs else "hr"
    pattern = tokeniser.generate_tokenizer(code)
    split = tokeniser.process["nonstandard" if nonstandard else "standard"]
    return lambda text: _cuts_at(
        [
            [start for token, start, _ in sentence if not token.isspace()]
            for sentence in split(pattern, text, code)
        ]
    )


def _cuts_at(sentences: list[list[int]]) -> Cuts:
    return Cuts([n for each in sentences for n in each], [each[0] for each in sentences if each])
