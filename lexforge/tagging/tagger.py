"""A trained model with its lemmatiser and a lexicon: sentences in, annotated sentences out."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from io import BytesIO
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lexforge import progress
from lexforge.errors import LexforgeError
from lexforge.files.conllu import EMPTY, Sentence, Word, parse_conllu
from lexforge.files.models import ModelFileError, load_model, save_model
from lexforge.files.opening import decode_lines, read_lines
from lexforge.languages import Language
from lexforge.tagging.arrays import Arrays
from lexforge.tagging.control import Control
from lexforge.tagging.crf import Crf
from lexforge.tagging.lemmatiser import Lemmatiser
from lexforge.tagging.lookup import Lookup
from lexforge.tagging.model import Groundwork, Layer, Model, layers_named
from lexforge.tagging.passages import Features, Passage, passage_of
from lexforge.tagging.tags import Inventory, Tag
from lexforge.tagging.tokenising import tokenise
from lexforge.tagging.treebanks import NAME_KEY, ROLE_KEY

if TYPE_CHECKING:
    from lexforge.project import Project

FORMAT = 1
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

    model: Model
    lemmatiser: Lemmatiser
    lookup: Lookup

    def tag(
        self, sentences: Iterable[Sentence], layers: Collection[str] | None = None
    ) -> Iterator[Sentence]:
        """Fill in these layers, by default all that the model has. The sentences are changed."""
        written = self._checked(layers)
        for group in _groups(sentences):
            if worded := [sentence for sentence in group if sentence.words]:
                self._annotate(passage_of(worded, self.lookup), written)
            yield from group

    def tag_text(
        self, text: str, layers: Collection[str] | None = None, mode: str | None = None
    ) -> list[Sentence]:
        """Tokenise and annotate text, in which each line is a paragraph."""
        lines = decode_lines(BytesIO(text.encode()), "<text>")
        sentences = tokenise(lines, self.lookup.language, self._is_nonstandard(mode))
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
        if self.lookup.language == UNKNOWN_LANGUAGE:
            progress.note(
                "Splitting the text by general rules. --language picks a better tokeniser."
            )
        return self.tag(tokenise(lines, self.lookup.language, nonstandard), layers)

    def save(self, path: Path) -> None:
        inventory, features, control = self.model.ground
        settings, arrays = self.model.state()
        described = {
            "kind": self.model.kind,
            "language": asdict(self.lookup.language),
            "nonstandard": self.lookup.lenient,
            "tags": inventory.tags,
            "parts": inventory.parts,
            "features": list(features.numbers),
            "use_lexicon": features.use_lexicon,
            "control": [control.members, control.trust, control.restrict],
            "lemmatiser": vars(self.lemmatiser),
            "model": settings,
        }
        save_model(path, "tagger", FORMAT, described, arrays)

    def _annotate(self, passage: Passage, layers: Collection[Layer]) -> None:
        annotation = self.model.annotate(passage, {Layer.TAGS, *layers})
        words = list(chain.from_iterable(sentence.words for sentence in passage.sentences))
        if Layer.TAGS in layers:
            self._write_tags(words, passage, annotation.tags)
        for word, head, relation in zip(
            words, annotation.heads, annotation.relations, strict=False
        ):
            word.head, word.deprel = str(head), relation
        for key, labels in ((NAME_KEY, annotation.names), (ROLE_KEY, annotation.roles)):
            for word, label in zip(words, labels, strict=False):
                word.set_misc(key, label or None)

    def _write_tags(self, words: Sequence[Word], passage: Passage, tags: Sequence[int]) -> None:
        inventory, features, _ = self.model.ground
        decided: dict[tuple[int, int], tuple[str, Tag, str | None]] = {}
        for word, key in zip(words, zip(passage.tokens.tolist(), tags, strict=True), strict=True):
            if key not in decided:
                type_, tag = passage.types[key[0]], inventory.tags[key[1]]
                lemma, guessed = self.lemmatiser.lemma(type_, tag)
                mark = GUESSED_LEMMA if guessed else None
                if guessed and not features.knows(type_):
                    mark = GUESSED_WORD
                decided[key] = lemma, tag, mark
            word.lemma, (word.upos, word.xpos, word.feats), mark = decided[key]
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
    path: Path, project: "Project | None" = None, language: Language | None = None
) -> Tagger:
    """Load a model, to tag with this project's lexicon or with none.

    The language, which picks the tokeniser, is by default the project's, else the model's.
    """
    settings, arrays = load_model(path, "tagger", FORMAT)
    try:
        model = restore_model(_groundwork(settings), settings["kind"], settings["model"], arrays)
        lemmatiser = Lemmatiser(**settings["lemmatiser"])
        trained_on, lenient = Language(**settings["language"]), settings["nonstandard"]
    except (KeyError, TypeError, ValueError, RuntimeError) as error:
        raise ModelFileError(f"{path} is damaged ({error!r}). Train it again.") from None
    if project and trained_on == UNKNOWN_LANGUAGE:
        trained_on = project.language
    if project and not are_akin(project.language, trained_on):
        raise LexforgeError(
            f"{path} is a model for {trained_on.code}, and the lexicon in {project.store.name} is "
            f"for {project.language.code}. Name another --store, or give --no-lexicon."
        )
    if model.ground.features.use_lexicon and not project:
        progress.note(f"{path} was trained with a lexicon, and tags better with its --store.")
    # A Serbian model must still read Cyrillic when its lexicon is Croatian.
    if project and (project.language.code == trained_on.code or not trained_on.transliteration):
        language = language or project.language
    return Tagger(model, lemmatiser, Lookup(project, language or trained_on, lenient))


def are_akin(one: Language, other: Language) -> bool:
    """Whether one's lexicon can serve the other's text, as Croatian's does Serbian."""
    return (one.multext_east or one.code) == (other.multext_east or other.code)


def restore_model(ground: Groundwork, kind: str, settings: dict[str, Any], arrays: Arrays) -> Model:
    if kind == Crf.kind:
        return Crf.restore(ground, settings, arrays)
    from lexforge.tagging.neural.network import Network

    return Network.restore(ground, settings, arrays)


def _groundwork(settings: dict[str, Any]) -> Groundwork:
    inventory = Inventory([Tag(*columns) for columns in settings["tags"]], settings["parts"])
    features = Features(settings["features"], settings["use_lexicon"])
    return Groundwork(inventory, features, Control(inventory, *settings["control"]))


def _is_conllu(path: Path, opening: Iterable[str]) -> bool:
    """Faulty CoNLL-U counts too: it should be refused, not have its columns tagged as words."""
    return ".conllu" in (suffix.lower() for suffix in path.suffixes) or any(
        _WORD_LINE.match(line) or _SENTENCE_COMMENT.match(line) for line in opening
    )


def _groups(sentences: Iterable[Sentence]) -> Iterator[list[Sentence]]:
    group: list[Sentence] = []
    size = 0
    for sentence in sentences:
        group.append(sentence)
        size += len(sentence.lines)
        if size >= PASSAGE_TOKENS:
            yield group
            group, size = [], 0
    yield group
