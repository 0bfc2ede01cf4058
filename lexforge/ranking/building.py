"""Keeping a project's ranker current: a quick recount after small changes, a refit after large."""

import threading
from collections.abc import Iterable, Iterator
from itertools import tee
from weakref import WeakKeyDictionary

from threadpoolctl import threadpool_limits

from lexforge import progress
from lexforge.counting import counts_stamp, word_contexts, word_counts
from lexforge.errors import LexforgeError
from lexforge.project import Project
from lexforge.ranking.alternations import find_alternations
from lexforge.ranking.compiling import compile_inventory
from lexforge.ranking.contexts import Contexts
from lexforge.ranking.corpus import COMMON_WORDS, Corpus
from lexforge.ranking.cues import CommonCues
from lexforge.ranking.model import Model
from lexforge.ranking.ranker import NO_HINTS, Ranker, Stamps
from lexforge.ranking.records import Hints, Prediction
from lexforge.ranking.saving import read_ranker, save_ranker
from lexforge.ranking.statistics import Knowledge, LexemeCounter
from lexforge.ranking.training import fit
from lexforge.ranking.updating import after_few_changes
from lexforge.store import lexemes
from lexforge.tagsets import tagset_of

FILE_NAME = "ranker.npz"
# How many times larger or smaller the lexicon and the corpus may get before a refit.
_LEXICON_DRIFT = 1.25
_CORPUS_DRIFT = 2.0
# Reviewed lexemes are the best examples, so it is also refitted after this many more of them.
_REVIEWED_TO_REFIT = 200

_loaded: WeakKeyDictionary[Project, Ranker] = WeakKeyDictionary()
_building = threading.Lock()


def load_ranker(project: Project) -> Ranker:
    """The ranker for the lexicon and the corpus as they are now. Call it whenever you need it.

    It is trained if there is none, or after an import or much growth. After smaller changes its
    statistics are counted again and its trees are kept. After a few, it only notes their forms.
    """
    with _building:
        stamps, ranker = _stamps(project), _loaded.get(project)
        if ranker and ranker.stamps.describe_the_same(stamps):
            return ranker
        saved = read_ranker(project.build_path(FILE_NAME))
        ranker = saved and after_few_changes(saved, project, stamps)
        ranker = _loaded[project] = ranker or _build_in_one_thread(project, stamps, saved)
        return ranker


def last_ranker(project: Project) -> Ranker:
    """The ranker as it was last saved, for callers that cannot wait for a recount or a refit."""
    ranker = read_ranker(project.build_path(FILE_NAME))
    if not ranker or ranker.stamps.imported != project.version().import_stamp:
        raise LexforgeError(
            "No ranker has been trained on this machine since the last import. Run: lexforge train"
        )
    return ranker


def predict(
    project: Project, words: Iterable[str], top: int = 5, hints: Hints = NO_HINTS
) -> Iterator[Prediction]:
    """`Ranker.predictions` for typed words and hints, in any script of the language.

    Candidates are in the lexicon's script, and each prediction keeps its word as it was given.
    Of "l'enfant", the piece that the lexicon lacks is asked about.
    """
    spell, lexicon = project.language.spell, project.lexicon()

    def asked(word: str) -> str:
        unknown = [piece.text for piece in lexicon.pieces(spell(word)) if not piece.is_known]
        may_have_pieces = not (word.isalpha() or " " in word)
        return unknown[0] if may_have_pieces and len(unknown) == 1 else spell(word)

    hints = hints._replace(
        lemma=hints.lemma and spell(hints.lemma),
        present=frozenset(map(spell, hints.present)),
        absent=frozenset(map(spell, hints.absent)),
    )
    given, to_ask = tee(words)
    found = load_ranker(project).predictions(map(asked, to_ask), top, hints)
    return (each._replace(form=word) for each, word in zip(found, given, strict=True))


def train(project: Project, cluster: str | None = None) -> Ranker:
    """Fit the ranker anew, and save it. `cluster` is a Dask scheduler, to read the corpus on."""
    with _building:
        word_contexts(project, cluster)
        ranker = _loaded[project] = _build_in_one_thread(project, _stamps(project), None)
        return ranker


def _stamps(project: Project) -> Stamps:
    # Read before the lexicon, so that a change in between leaves the ranker marked as stale.
    revision, stamp, import_stamp = project.version()
    return Stamps(import_stamp, stamp, counts_stamp(project), stamp, revision)


def _build_in_one_thread(project: Project, stamps: Stamps, earlier: Ranker | None) -> Ranker:
    # The products are small, and threads that wait for each other crawl when the cores are busy.
    with threadpool_limits(1):
        return _build(project, stamps, earlier)


def _build(project: Project, stamps: Stamps, earlier: Ranker | None) -> Ranker:
    if earlier and earlier.stamps.imported != stamps.imported:
        earlier = None
    with progress.task("Updating the ranker's statistics" if earlier else "Describing the lexicon"):
        lexicon, counts = project.lexicon(), word_counts(project)
        inventory = compile_inventory(
            lexicon, tagset_of(project), earlier.inventory if earlier else None
        )
        if not inventory.templates.encoded:
            raise LexforgeError(
                f"{project.store.name} has no one-word lexeme that generates its own lemma, so "
                "there is nothing to inflect new words like. See: lexforge check"
            )
        same_corpus = earlier if earlier and earlier.stamps.counts == stamps.counts else None
        corpus = same_corpus.corpus if same_corpus else Corpus.of(counts)
        with project.store.reading() as db:
            reviewed = {lexeme.lemma for lexeme in lexemes.load(db, lexemes.REVIEWED)}
        if earlier and _has_drifted(earlier.model, len(inventory.lemmas), len(reviewed), corpus):
            earlier = same_corpus = None
        forms = counts["form"].head(COMMON_WORDS).to_list()
        cues = earlier.statistics.cues if earlier else CommonCues.of(inventory, forms)
        counter = LexemeCounter(inventory, corpus, cues)
    contexts = (
        same_corpus.contexts.for_labels(inventory.labels)
        if same_corpus
        else _contexts(project, counter)
    )
    knowledge = Knowledge(inventory, corpus, contexts, counter.count())
    if earlier:
        alternations, model = earlier.alternations, earlier.model
    else:
        alternations, model = find_alternations(lexicon), fit(counter, knowledge, forms, reviewed)
    ranker = Ranker(stamps, *knowledge, alternations, model)
    save_ranker(ranker, project.build_path(FILE_NAME))
    return ranker


def _contexts(project: Project, counter: LexemeCounter) -> Contexts:
    from lexforge.ranking.context_model import learn_contexts  # predicting needs no SciPy

    sample = word_contexts(project)
    with progress.task("Learning what neighbours say"):
        return learn_contexts(sample, counter.inventory, counter.corpus, counter.attested)


def _has_drifted(model: Model, lexeme_count: int, reviewed_count: int, corpus: Corpus) -> bool:
    def ratio(before: float, now: float) -> float:
        return (max(before, now) + 1) / (min(before, now) + 1)

    return (
        ratio(model.lexeme_count, lexeme_count) > _LEXICON_DRIFT
        or ratio(model.token_count, corpus.token_count) > _CORPUS_DRIFT
        or reviewed_count > _LEXICON_DRIFT * model.reviewed_count + _REVIEWED_TO_REFIT
    )
