"""A trained model with its lemmatiser and a lexicon: sentences in, annotated sentences out."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from functools import cache
from io import BytesIO
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING

from lexforge import progress
from lexforge.errors import LexforgeError
from lexforge.files.conllu import EMPTY, Sentence, Word, parse_conllu
from lexforge.files.models import SavedModel, load_model, save_model, unpacking
from lexforge.files.opening import decode_lines, read_lines
from lexforge.languages import Language
from lexforge.learning.packing import pack, within
from lexforge.tagging.carried import CarriedLexicon, LexiconSource
from lexforge.tagging.constraints import Constraints
from lexforge.tagging.crf import Crf
from lexforge.tagging.features import FeatureIndex
from lexforge.tagging.lemmatiser import Lemmatiser
from lexforge.tagging.lookup import LexiconLookup
from lexforge.tagging.model import Layer, TaggingModel, Vocabularies, layers_named
from lexforge.tagging.passages import Passage, passage_of
from lexforge.tagging.tags import Tag, TagIndex
from lexforge.tagging.token_rules import TokenRules
from lexforge.tagging.tokenising import tokenise
from lexforge.tagging.treebanks import NAME_KEY, ROLE_KEY

if TYPE_CHECKING:
    from lexforge.project import Project

# Format 1 has no lexicon and no token rules, and its reader would pass over them.
FORMAT = 2
GUESS_KEY = "Guess"
GUESSED_LEMMA, GUESSED_WORD = "Lemma", "Tag,Lemma"
MODES = STANDARD, NONSTANDARD, WEB = "standard", "nonstandard", "web"
UNKNOWN_LANGUAGE = Language("und")
PASSAGE_TOKENS = 150_000
# A word's line, also one that is indented or whose tabs an editor has turned into spaces.
_WORD_LINE = re.compile(r"\s*\d+(?:[-.]\d+)?(?:(?:\t[^\t]*){9}|(?=.* _ )(?: +\S+){9}\s*$)")
_SENTENCE_COMMENT = re.compile(r"# (?:sent_id|text) = ")
# XML, HTML, a vertical file or JSON.
_MARKUP = re.compile(r"""\s*(?:<(?:\?xml|!|[A-Za-z]+(?:>|\s+[\w:]+=))|[{\[]\s*["{])""")
_PREVIEW_LINES = 200


@dataclass
class Tagger:
    """Each call reads the lexicon as it then is, so a word accepted since training is known."""

    model: TaggingModel
    lemmatiser: Lemmatiser
    lookup: LexiconLookup
    token_rules: TokenRules

    def tag(
        self, sentences: Iterable[Sentence], layers: Collection[str] | None = None
    ) -> Iterator[Sentence]:
        """Fill in these layers, by default all that the model has. The sentences are changed."""
        written = self._checked(layers)
        for group in _in_passages(sentences):
            if worded := [sentence for sentence in group if sentence.words]:
                self._annotate(passage_of(worded, self.lookup), written)
            yield from group

    def tag_text(
        self, text: str, layers: Collection[str] | None = None, mode: str | None = None
    ) -> list[Sentence]:
        """Tokenise and annotate text, in which each line is a paragraph."""
        lines = decode_lines(BytesIO(text.encode()), "<text>")
        nonstandard = self._is_nonstandard(mode)
        sentences = tokenise(lines, self.lookup.language, nonstandard, self.token_rules)
        return list(self.tag(sentences, layers))

    def tag_file(
        self,
        path: Path,
        layers: Collection[str] | None = None,
        mode: str | None = None,
        encoding: str = "utf-8",
    ) -> Iterator[Sentence]:
        """Annotate CoNLL-U or raw text, of any size."""
        nonstandard = self._is_nonstandard(mode)
        rest = read_lines(path, encoding)
        opening = list(islice(rest, _PREVIEW_LINES))
        lines = chain(opening, rest)
        if _is_conllu(path, opening):
            return self.tag(parse_conllu(lines, str(path)), layers)
        if _MARKUP.match(first := next(filter(str.strip, opening), "")):
            raise LexforgeError(
                f"{path} begins with {first[:40]!r}, and its markup would be tagged as words. "
                "Give CoNLL-U, or plain text with a paragraph a line."
            )
        if self.lookup.language == UNKNOWN_LANGUAGE and not self.token_rules.cuts:
            progress.note(
                "Splitting the text by general rules. --language picks a better tokeniser."
            )
        sentences = tokenise(lines, self.lookup.language, nonstandard, self.token_rules)
        return self.tag(sentences, layers)

    def save(self, path: Path) -> None:
        tags, features, constraints = self.model.vocabularies
        model, source = self.model.pack(), self.lookup.source
        lexicon = CarriedLexicon.pack(source) if source else SavedModel({}, {})
        settings = {
            "kind": self.model.kind,
            "language": asdict(self.lookup.language),
            "nonstandard": self.lookup.lenient,
            "tags": tags.tags,
            "parts": tags.parts,
            "features": list(features.numbers),
            "use_lexicon": features.use_lexicon,
            "control": [constraints.members, constraints.lexicon_bonus, constraints.restrict],
            "lemmatiser": vars(self.lemmatiser),
            "model": model.settings,
            "token_rules": vars(self.token_rules),
            "lexicon": lexicon.settings,
        }
        save_model(
            path, "tagger", FORMAT, settings, model.arrays | pack({"lexicon": lexicon.arrays})
        )

    def _annotate(self, passage: Passage, layers: Collection[Layer]) -> None:
        tags, heads, relations, names, roles = self.model.annotate(passage, {Layer.TAGS, *layers})
        words = passage.words
        if Layer.TAGS in layers:
            self._write_tags(words, passage, tags)
        for word, head, relation in zip(words, heads, relations, strict=False):
            word.head, word.deprel = str(head), relation
        for key, labels in ((NAME_KEY, names), (ROLE_KEY, roles)):
            for word, label in zip(words, labels, strict=False):
                word.set_misc(key, label or None)

    def _write_tags(self, words: Sequence[Word], passage: Passage, numbers: Sequence[int]) -> None:
        tags, features, _ = self.model.vocabularies

        @cache
        def columns(type_number: int, tag_number: int) -> tuple[str, Tag, str | None]:
            word, tag = passage.types[type_number], tags[tag_number]
            lemma, guessed = self.lemmatiser.lemma(word, tag)
            mark = GUESSED_LEMMA if features.knows(word) else GUESSED_WORD
            return lemma, tag, mark if guessed else None

        found = map(columns, passage.tokens.tolist(), numbers)
        for word, (lemma, tag, mark) in zip(words, found, strict=True):
            word.lemma, (word.upos, word.xpos, word.feats) = lemma, tag
            if mark or word.misc != EMPTY:
                word.set_misc(GUESS_KEY, mark)

    def _checked(self, names: Collection[str] | None) -> Collection[Layer]:
        layers = self.model.layers if names is None else layers_named(names)
        if missing := [layer for layer in layers if layer not in self.model.layers]:
            raise LexforgeError(
                f"This model has the layers {', '.join(self.model.layers)}, not {missing[0]}. "
                f"Train one with: --kind neural --layers {','.join(layers)}"
            )
        return layers

    def _is_nonstandard(self, mode: str | None) -> bool:
        """Whether this mode takes the non-standard tokeniser."""
        if mode is None:
            return self.lookup.lenient
        if mode not in MODES:
            raise LexforgeError(f"There is no mode {mode!r}. Choose from: {', '.join(MODES)}.")
        if mode != STANDARD and not self.lookup.lenient:
            raise LexforgeError(
                f"The {mode} mode needs a non-standard model. Train one with --nonstandard FILE."
            )
        return mode == NONSTANDARD


def load_tagger(
    path: Path,
    project: "Project | None" = None,
    language: Language | None = None,
    *,
    lexicon: bool = True,
) -> Tagger:
    """Load a model, to tag with the project's lexicon if it fits, else with the one it carries.

    The language, which picks the tokeniser, is by default the project's, else the model's.
    """
    settings, arrays = load_model(path, "tagger", 1, FORMAT)
    with unpacking(path):
        tags = TagIndex([Tag(*columns) for columns in settings["tags"]], settings["parts"])
        features = FeatureIndex(settings["features"], settings["use_lexicon"])
        vocabularies = Vocabularies(tags, features, Constraints(tags, *settings["control"]))
        model = unpack_model(settings["kind"], vocabularies, SavedModel(settings["model"], arrays))
        lemmatiser = Lemmatiser(**settings["lemmatiser"])
        trained_on, lenient = Language(**settings["language"]), settings["nonstandard"]
        rules = TokenRules(**settings.get("token_rules", {}))
        carried = SavedModel(settings.get("lexicon", {}), within(arrays, "lexicon"))
        source: LexiconSource | None = CarriedLexicon(carried) if carried.arrays else None
    if not lexicon:
        source = None
    elif project and (trained_on == UNKNOWN_LANGUAGE or are_akin(project.language, trained_on)):
        source = project
    elif project:
        other = f"the lexicon in {project.store.name} is for {project.language.code}"
        problem = f"{path} is a model for {trained_on.code}, and {other}."
        if not source:
            raise LexforgeError(f"{problem} Name another --store, or give --no-lexicon.")
        progress.note(f"{problem} Using the model's own.")
    elif features.use_lexicon and not source:
        progress.note(f"{path} was trained with a lexicon, and tags better with its --store.")
    # A Serbian model must still read Cyrillic when its lexicon is Croatian.
    if source and (source.language.code == trained_on.code or not trained_on.transliteration):
        language = language or source.language
    return Tagger(model, lemmatiser, LexiconLookup(source, language or trained_on, lenient), rules)


def are_akin(one: Language, other: Language) -> bool:
    """Whether one's lexicon can serve the other's text, as Croatian's does Serbian."""
    return (one.multext_east or one.code) == (other.multext_east or other.code)


def unpack_model(kind: str, vocabularies: Vocabularies, saved: SavedModel) -> TaggingModel:
    if kind == Crf.kind:
        return Crf.unpack(vocabularies, saved)
    from lexforge.tagging.neural.network import NeuralTagger

    return NeuralTagger.unpack(vocabularies, saved)


def _is_conllu(path: Path, opening: Iterable[str]) -> bool:
    """Faulty CoNLL-U counts too: it should be refused, not have its columns tagged as words."""
    return ".conllu" in (suffix.lower() for suffix in path.suffixes) or any(
        _WORD_LINE.match(line) or _SENTENCE_COMMENT.match(line) for line in opening
    )


def _in_passages(sentences: Iterable[Sentence]) -> Iterator[list[Sentence]]:
    group: list[Sentence] = []
    size = 0
    for sentence in sentences:
        group.append(sentence)
        size += len(sentence.lines)
        if size >= PASSAGE_TOKENS:
            yield group
            group, size = [], 0
    yield group
