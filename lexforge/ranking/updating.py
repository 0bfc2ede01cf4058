"""Following a few changes of the lexicon without counting it all again.

One more lexeme among 60,000 says nothing new about endings. What matters at once is that its
forms are no longer free for other words to claim.
"""

from dataclasses import replace

import numpy as np

from lexforge.lexicon import Lexeme, Lexicon
from lexforge.lexicon.retagging import Retagging
from lexforge.project import Project
from lexforge.ranking.ranker import Ranker, Stamps
from lexforge.ranking.statistics import Statistics
from lexforge.ranking.words import CASES, RESPELLINGS, Words
from lexforge.store import lexemes, paradigms, settings

_LEXEMES_PER_CHANGE = 500  # with more changes than that, the lexicon is counted again


def after_few_changes(ranker: Ranker, project: Project, now: Stamps) -> Ranker | None:
    """None if the corpus, a paradigm or too many lexemes have changed since its count."""
    counted = ranker.stamps
    with project.store.reading() as db:
        version = settings.Version(counted.revision, counted.counted, counted.imported)
        if counted.counts != now.counts or not settings.descends_from(db, version):
            return None
        _, changed = lexemes.changed_since(db, counted.revision)
        # The ranker offers retaggings before they are stored.
        is_same_inventory = all(map(Retagging.named, paradigms.changed_since(db, counted.revision)))
    if not is_same_inventory or len(changed) * _LEXEMES_PER_CHANGE > len(ranker.inventory.lemmas):
        return None
    statistics = _with_forms_of(changed, ranker, project.lexicon())
    return replace(ranker, stamps=replace(counted, lexicon=now.lexicon), statistics=statistics)


def _with_forms_of(changed: list[Lexeme], ranker: Ranker, lexicon: Lexicon) -> Statistics:
    corpus, expected = ranker.corpus, ranker.statistics.expected.copy()
    forms = Words(list({row.form for lexeme in changed for row in lexicon.inflect(lexeme)}))
    words = corpus.index.find(forms.small.whole)
    for row in np.flatnonzero(words != corpus.absent).tolist():
        for case in range(forms.cases[row], len(CASES)):
            # With more capitals, the form may still be another lexeme's: Luka, beside luka.
            cell, text = (words[row], case), forms.texts[row]
            is_known = lexicon.lists(text if case == forms.cases[row] else RESPELLINGS[case](text))
            expected[cell] = max(expected[cell], corpus.counts[cell] + 1) * is_known
    return replace(ranker.statistics, expected=expected)
