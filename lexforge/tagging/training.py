"""Training a tagger of either kind, with early stopping on development data."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import compress
from pathlib import Path
from statistics import mean
from typing import TYPE_CHECKING

from lexforge import progress
from lexforge.errors import LexforgeError, require
from lexforge.files.conllu import Sentence, Word
from lexforge.languages import Language
from lexforge.tagging.crf import train_crf
from lexforge.tagging.evaluation import headline_scores
from lexforge.tagging.lemmatiser import Lemmatiser
from lexforge.tagging.lexicon_tags import NOT_ASKED
from lexforge.tagging.lookup import LexiconLookup
from lexforge.tagging.model import Layer, TaggingModel, layers_named
from lexforge.tagging.passages import passage_of
from lexforge.tagging.tagger import UNKNOWN_LANGUAGE, Tagger, are_akin, load_tagger, unpack_model
from lexforge.tagging.tags import Tag
from lexforge.tagging.token_rules import TokenRules
from lexforge.tagging.tokenising import learn_token_rules
from lexforge.tagging.treebanks import (
    TaggedPassage,
    has_layer,
    read_treebank,
    require_layers,
    tagged_passage,
)

if TYPE_CHECKING:
    from lexforge.project import Project

CRF, NEURAL = "crf", "neural"
PASSES = {CRF: 6, NEURAL: 16}
RAW_TOKENS = 400_000  # of the corpus, from which a network learns beside the treebank


@dataclass(frozen=True)
class TrainingOptions:
    kind: str = CRF
    layers: Sequence[str] = (Layer.TAGS,)
    dev: Sequence[Path] = ()
    nonstandard: Sequence[Path] = ()
    language: Language | None = None  # by default the project's
    passes: int | None = None
    seed: int = 1
    vectors: Path | None = None
    encoder: str | None = None  # a transformer's name or folder
    encoding: str = "utf-8"
    teacher: Path | None = None  # a better tagger, whose tags for the corpus are learnt too


def train_tagger(
    treebanks: Sequence[Path],
    project: "Project | None" = None,
    options: TrainingOptions = TrainingOptions(),
) -> Tagger:
    """Train on CoNLL-U files, each of which may have only some of the layers.

    With no treebank, the project's lexicon and corpus teach a tagger of the lexicon's own tags.
    With development files, the best pass is kept and training ends once a third of the passes
    have brought no gain. They also decide whether known words keep to their lexicon tags.
    """
    layers = layers_named([Layer.TAGS, *options.layers])
    _check(options, layers, project)
    if not (treebanks or options.nonstandard) and (not project or layers[1:] or options.teacher):
        raise LexforgeError(
            "Name a treebank in CoNLL-U. Without one, only the layer tags can be learnt, with no "
            "teacher, from a store that has a lexicon and a corpus."
        )
    standard, nonstandard, dev = (
        [sentence for path in paths for sentence in read_treebank(path, options.encoding)]
        for paths in (treebanks, options.nonstandard, options.dev)
    )
    language = options.language or (project.language if project else UNKNOWN_LANGUAGE)
    lookup = LexiconLookup(project, language, lenient=bool(nonstandard))
    if standard or nonstandard:
        require_layers(standard + nonstandard, layers, ", ".join(map(str, treebanks)))
    if dev and not any(has_layer(sentence, layer) for sentence in dev for layer in layers):
        require_layers(dev, layers, ", ".join(map(str, options.dev)))
    standard, nonstandard = _annotated(standard, layers), _annotated(nonstandard, layers)

    gold = standard + nonstandard
    silver = _silver(project, lookup, gold, options.teacher) if project else []
    with progress.task("Looking up the treebank's words"):
        data = tagged_passage(standard, nonstandard, lookup, options.seed, silver)
        lemmatiser = Lemmatiser.learn(data.tagged)
        token_rules = learn_token_rules(gold or silver, language)
    if project:
        _note_coverage(data)
    data.vocabularies.constraints.restrict = not gold
    passes = options.passes or PASSES[options.kind] // (2 if silver else 1)

    best, best_pass, best_model = -1.0, 0, None
    models = _models(data, layers, passes, options, project, lookup, token_rules)
    for number, model in enumerate(models, 1):
        tagger = Tagger(model, lemmatiser, lookup, token_rules)
        scores = _scores(tagger, dev) if dev else {}
        described = (f"  dev {measure} {score:.2f}" for measure, score in scores.items())
        progress.note(f"Pass {number}/{passes}{''.join(described)}")
        if scores and sum(scores.values()) >= best:
            best, best_pass, best_model = sum(scores.values()), number, model.pack()
        elif scores and number - best_pass >= max(3, passes // 3):
            break
    if best_model:
        tagger.model = unpack_model(options.kind, data.vocabularies, best_model)
        progress.note(f"Keeping pass {best_pass}.")
        if project and gold:
            _choose_restriction(tagger, dev, best)
    return tagger


def _check(options: TrainingOptions, layers: Sequence[Layer], project: "Project | None") -> None:
    if options.kind not in PASSES:
        raise LexforgeError(f"There is no tagger kind {options.kind!r}. Choose crf or neural.")
    if options.kind == CRF and (len(layers) > 1 or options.vectors or options.encoder):
        raise LexforgeError(
            "The CRF has only the layer tags, and takes no --vectors or --encoder. "
            "Give --kind neural."
        )
    if options.encoder:
        require("transformers", "transformers", "torch")
    elif options.kind != CRF:
        require("neural", "torch")
    if options.teacher and not project:
        raise LexforgeError("A teacher tags the corpus of a store. Name one with --store.")
    if project and options.language and not are_akin(project.language, options.language):
        raise LexforgeError(
            f"The lexicon in {project.store.name} is for {project.language.code}, not "
            f"{options.language.code}. Name another --store, or give --no-lexicon."
        )


def _silver(
    project: "Project", lookup: LexiconLookup, gold: Sequence[Sentence], teacher: Path | None
) -> list[Sentence]:
    if gold and not teacher:
        return []
    from lexforge.tagging.silver import tagged_by_lexicon, tagged_by_teacher

    with progress.task("Tagging a sample of the corpus"):
        if not teacher:
            return tagged_by_lexicon(project, lookup)
        tagger = load_tagger(teacher, project, lookup.language)
        tags = tagger.model.vocabularies.tags.numbers
        if mean(Tag.of(word) in tags for each in gold for word in each.words) < 0.5:
            raise LexforgeError(f"{teacher} has other tags than the treebank. Train it on that.")
        return tagged_by_teacher(project, tagger)


def _annotated(sentences: Sequence[Sentence], layers: Sequence[Layer]) -> list[Sentence]:
    kept = [any(has_layer(sentence, layer) for layer in layers) for sentence in sentences]
    if not all(kept):
        progress.note(
            f"Skipping {kept.count(False):,} of {len(kept):,} sentences, in which some word has no "
            f"annotation to learn. The first is at {sentences[kept.index(False)].place}."
        )
    return list(compress(sentences, kept))


def _models(
    data: TaggedPassage,
    layers: Sequence[Layer],
    passes: int,
    options: TrainingOptions,
    project: "Project | None",
    lookup: LexiconLookup,
    token_rules: TokenRules,
) -> Iterator[TaggingModel]:
    if options.kind == CRF:
        return train_crf(data, passes, options.seed)
    from lexforge.tagging.neural.pretrained import WordVectors
    from lexforge.tagging.neural.training import train_network

    vectors = WordVectors.read(options.vectors, options.encoding) if options.vectors else None
    text = None
    if project and not (vectors or options.encoder) and (vectors := WordVectors.learn(project)):
        from lexforge.tagging.sampling import corpus_sentences

        with progress.task("Looking up a sample of the corpus"):
            sample = corpus_sentences(project, lookup.language, RAW_TOKENS, token_rules)
            text = passage_of(list(sample), lookup)
    return train_network(data, layers, passes, options.seed, vectors, options.encoder, text)


def _note_coverage(data: TaggedPassage) -> None:
    """Low shares give away a lexicon of another language, or in another tagset."""
    asked = [(word.listed, tag) for word, tag, _ in data.tagged if word.listed is not NOT_ASKED]
    words = sum(bool(listed.lemmas) for listed, _ in asked) / len(asked)
    tags = sum(tag.msd in listed.msds for listed, tag in asked) / len(asked)
    progress.note(f"The lexicon has {words:.1%} of the words, and the tags of {tags:.1%}.")


def _scores(tagger: Tagger, gold: Sequence[Sentence]) -> dict[str, float]:
    """Scores from the forms alone: no layer sees the gold of another."""
    bare = [Sentence([Word(w.id, w.form) for w in each.words], each.place) for each in gold]
    return headline_scores(gold, list(tagger.tag(bare)))


def _choose_restriction(tagger: Tagger, dev: Sequence[Sentence], unrestricted: float) -> None:
    constraints = tagger.model.vocabularies.constraints
    constraints.restrict = True
    restricted = sum(_scores(tagger, dev).values())
    constraints.restrict = restricted >= unrestricted
    progress.note(
        f"Keeping known words to their lexicon tags changes the dev score by "
        f"{restricted - unrestricted:+.2f}, so it is {'on' if constraints.restrict else 'off'}."
    )
