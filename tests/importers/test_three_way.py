"""Local decisions and upstream changes, interleaved at random."""

from collections import defaultdict
from contextlib import suppress
from pathlib import Path

import sqlalchemy as sa
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

import lexforge
from lexforge import Project
from lexforge.curation.activity import read_log
from lexforge.curation.undoing import NotUndoneError
from lexforge.formats.dix.reading import parse_source
from lexforge.formats.dix.writing import dix_bytes
from lexforge.lexicon import Lexicon

# A word is its genitive ending, or None if it is absent. The model words never change.
ROOTS, MODELS = ["rib", "kos", "lip"], {"e": "žen", "i": "sob"}
roots, endings = st.sampled_from(ROOTS), st.sampled_from("eiy")


def dix(words, names):
    def row(form, case):
        return f'<e><p><l>{form}</l><r>a<s n="n"/><s n="{case}"/></r></p></e>\n'

    pardefs = (
        f'<pardef n="{names[x]}">\n{row("a", "nom")}{row(x, "gen")}</pardef>\n' for x in names
    )
    entries = (
        f'<e lm="{root}a"><i>{root}</i><par n="{names[ending]}"/></e>\n'
        for root, ending in [*words.items(), *((root, x) for x, root in MODELS.items())]
        if ending
    )
    return (
        '<dictionary><alphabet/><sdefs><sdef n="n"/><sdef n="nom"/><sdef n="gen"/></sdefs>\n'
        f"<pardefs>\n{''.join(pardefs)}</pardefs>\n"
        f'<section id="main" type="standard">\n{"".join(entries)}</section></dictionary>\n'
    )


def words_of(lexicon):
    genitives = defaultdict(list)
    for lexeme in lexicon.lexemes:
        rows = lexicon.inflect(lexeme)
        genitives[lexeme.lemma[:-1]] += [x.form[-1] for x in rows if x.tag == "<n><gen>"]
    assert all(len(each) == 1 for each in genitives.values()), f"doubled: {genitives}"
    return {root: genitives[root][0] if root in genitives else None for root in ROOTS}


class Collaboration(RuleBasedStateMachine):
    def __init__(self, location):
        super().__init__()
        self.location, self.names = location, {"e": "p", "i": "q"}
        self.base = {"rib": "e", "kos": "i", "lip": None}
        self.history, self.decided = [], set()
        Path("up.dix").write_text(dix(self.base, self.names))
        lexforge.import_lexicon(["up.dix"], language="sl", store=location)
        self.project = Project(location)

    def teardown(self):
        with self.project.store.writing() as db:
            tables = sa.MetaData()
            tables.reflect(db)
            tables.drop_all(db)
        self.project.store.close()

    def words(self):
        return words_of(self.project.lexicon())

    def disputed(self):
        return {each.lemma[:-1]: each for each in lexforge.list_conflicts(self.project)}

    @rule(root=roots, ending=st.none() | endings)
    def decide(self, root, ending):
        project, before, lemma = self.project, self.words(), f"{root}a"
        if ending == before[root] or not (before[root] or ending in MODELS):
            return
        if not before[root]:
            lexforge.add_lexeme(project, lemma, like=f"{MODELS[ending]}a")
        elif ending:
            lexforge.change(project, lemma, replace=(root + before[root], root + ending))
        else:
            lexforge.retire(project, lemma)
        assert self.words() == before | {root: ending}
        self.history.append((root, before[root], read_log(project)[-1]))
        self.decided.add(root)

    @precondition(lambda self: self.history)
    @rule()
    def undo(self):
        (root, earlier, decision), before = self.history.pop(), self.words()
        with suppress(NotUndoneError):
            lexforge.undo(self.project, "ana", decision.batch)
            allowed = (earlier, self.base[root], before[root])
            assert self.words() in [before | {root: each} for each in allowed]

    @rule(root=roots, ending=st.none() | endings)
    def upstream_changes_a_word(self, root, ending):
        self.release(self.base | {root: ending})

    @rule(root=roots)
    def upstream_takes_our_word(self, root):
        self.release(self.base | {root: self.words()[root]})
        assert root not in self.disputed() or self.disputed()[root].prevailing == "theirs"

    @rule(order=st.permutations("pqrs"))
    def upstream_renames_paradigms(self, order):
        self.names = dict(zip(self.names, order, strict=False))
        self.release(self.base)

    @precondition(lambda self: self.disputed())
    @rule(keep=st.sampled_from(["ours", "theirs"]))
    def settle(self, keep):
        (root, conflict), before = next(iter(self.disputed().items())), self.words()
        lexforge.settle_conflicts(self.project, [conflict], keep)
        if keep == "theirs":
            assert self.words() == before | {root: self.base[root]}
        elif conflict.prevailing == "ours":
            assert self.words() == before
        assert root not in self.disputed()

    def release(self, new):
        ours, waiting = self.words(), self.disputed()
        if "y" in new.values() and "y" not in self.names:
            self.names["y"] = "z"
        Path("up.dix").write_text(dix(new, self.names))
        lexforge.import_lexicon(["up.dix"], store=self.location, replacing="up.dix")
        now, disputed = self.words(), self.disputed()
        for root in ROOTS:
            if new[root] in (self.base[root], ours[root]):
                assert now[root] == ours[root]
                assert root in waiting or root not in disputed
            elif root not in self.decided:
                assert now[root] == new[root] and root not in disputed
            elif ours[root] != self.base[root]:
                assert now[root] == ours[root] and root in disputed
            else:
                assert now[root] == new[root] or (now[root] == ours[root] and root in disputed)
            if root in waiting and now[root] != new[root]:
                assert root in disputed
        self.base = new

    @invariant()
    def the_export_is_the_lexicon_and_has_only_real_changes(self):
        content = dix_bytes(self.project)
        source = parse_source("up.dix", content, self.project.language)
        assert words_of(Lexicon(source.lexemes, source.paradigms)) == self.words()
        for root, ending in self.words().items():
            if ending and ending == self.base[root] and root not in self.decided:
                assert f'<i>{root}</i><par n="{self.names[ending]}"/>'.encode() in content


def test_no_work_is_lost_doubled_or_overruled_in_silence(store_location):
    quick = settings(
        max_examples=settings().max_examples // 25,
        phases=[Phase.generate],  # shrinking takes minutes, since every step is a real import
        stateful_step_count=25,
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(lambda: Collaboration(store_location), settings=quick)
