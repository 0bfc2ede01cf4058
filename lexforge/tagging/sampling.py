"""The corpus as sentences for a tagger to learn from."""

import heapq
import re
from collections.abc import Iterator
from itertools import islice, pairwise
from zlib import crc32

from lexforge.counting import running_text
from lexforge.files.conllu import Sentence, Word
from lexforge.languages import Language
from lexforge.lexicon import Lexicon
from lexforge.project import Project
from lexforge.tagging.token_rules import TokenRules
from lexforge.tagging.tokenising import tokenise

WORDS_READ = 10_000_000
_MOST_BLOCKS = 16  # of some megabytes each; even a small share of a file is a whole block
# A paragraph, or a part of a long one.
_STRETCH = re.compile(r".{1,1000}$|.{1,1000}[.!?] |.{1000}", re.MULTILINE)


def corpus_text(project: Project) -> Iterator[str]:
    """Blocks of lines: all of a small corpus, and a bounded part of a large one."""
    return islice(running_text(project, WORDS_READ), _MOST_BLOCKS)


def corpus_sentences(
    project: Project, language: Language, tokens: int, rules: TokenRules | None = None
) -> Iterator[Sentence]:
    """About this many tokens from all over the corpus. With no `rules`, the lexicon cuts them."""
    stretches: list[str] = []
    for block in corpus_text(project):
        found = {*stretches, *_STRETCH.findall(block)}
        stretches = heapq.nsmallest(tokens // 5, found, lambda x: (crc32(x.encode()), x))
    lexicon = project.lexicon()
    for sentence in tokenise(stretches, language, rules=rules):
        yield sentence if rules or language.tokenizer else _recut(sentence, lexicon)
        if (tokens := tokens - len(sentence.words)) <= 0:
            return


def _recut(sentence: Sentence, lexicon: Lexicon) -> Sentence:
    """As lt-proc would: l'eau is cut, and "etc." keeps its full stop."""
    words: list[Word] = []
    for word in sentence.words:
        follows = word.form == "." and words and words[-1].get_misc("SpaceAfter")
        if follows and lexicon.lists(dotted := f"{words[-1].form}."):
            words[-1].form, words[-1].misc = dotted, word.misc
            continue
        *firsts, word.form = _pieces(word.form, lexicon)
        words += [*(Word("", form, misc="SpaceAfter=No") for form in firsts), word]
    for number, word in enumerate(words, 1):
        word.id = str(number)
    return Sentence(list(words), sentence.place)


def _pieces(token: str, lexicon: Lexicon) -> list[str]:
    """The lexicon's words in a token and the marks between them, in the token's own letters."""
    if token.isalpha() or len(spelt := lexicon.spelling.spell(token)) != len(token):
        return [token]
    borders = [0]
    for text, _ in lexicon.pieces(spelt):
        if (start := spelt.find(text, borders[-1])) >= 0:
            borders += start, start + len(text)
    return [token[start:end] for start, end in pairwise(sorted({*borders, len(token)}))]
