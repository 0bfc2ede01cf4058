"""Coverage against key presses, with a simulated reviewer: python -m benchmarks.replay

It starts from the hr-young lexicon. The reviewer knows the full hbs dictionary, accepts the first
candidate with a right lemma and right forms, and rejects a word that the dictionary lacks.
With --acceptance it measures automatic acceptance instead, on samples drawn from one round.
"""

import argparse
import random
import subprocess
import sys
import tempfile
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import lexforge
from benchmarks.timing import SHARED
from lexforge.counting import word_counts
from lexforge.curation.acceptance import prospect_of
from lexforge.curation.bulk import waiting_items
from lexforge.curation.cards import RANKED, SHOWN, next_card
from lexforge.curation.rounds import run_round
from lexforge.curation.sampling import Trial, assess
from lexforge.curation.verdicts import NO_PARADIGM_FITS, Verdict, candidates_of, decide
from lexforge.formats.dix import reading
from lexforge.lexicon import Lexeme, Lexicon
from lexforge.lexicon.tables import is_optional, table_of
from lexforge.lexicon.templates import ROOT, Template, root_in, template_of, without_alternation
from lexforge.store.decisions import Action

BULK_ROWS, BULK_PROBABILITY = 12, 0.9  # as on the Bulk screen, but of forms alone
LONGEST_ENDING = 5
PRECISIONS, SAMPLES = (0.7, 0.8, 0.9, 0.95, 0.98), 20


class Step(NamedTuple):
    presses: float
    tokens: int  # that became known


class Reviewer:
    def __init__(self, dictionary: Lexicon) -> None:
        self.dictionary = dictionary

    def answer(self, word: str, candidates: Sequence[Lexeme]) -> tuple[Verdict, int]:
        """The verdict and its key presses: one, and one more to see further candidates."""
        readings = self.dictionary.analyze(word)
        right = {self.essence(each) for each in {reading.lexeme for reading in readings} if each}
        if not right:
            return Verdict(Action.REJECT, "typo"), 1
        for position, lexeme in enumerate(candidates):
            if self.essence(lexeme) in right:
                return Verdict.accept(lexeme), 1 + position // SHOWN
        return Verdict(Action.FLAG, NO_PARADIGM_FITS), 1 + (len(candidates) > SHOWN)

    def essence(self, lexeme: Lexeme) -> tuple[str, frozenset[str]]:
        table = table_of(lexeme, self.dictionary)
        return lexeme.lemma, frozenset(form for form, tag in table if not is_optional(tag))


class Unknown:
    """The corpus forms that are still unknown, counted alike for every way of reviewing."""

    def __init__(self, counts: dict[str, int], lexicon: Lexicon) -> None:
        self.counts, self.lexicon = dict(counts), lexicon
        self.spellings = defaultdict(list)
        for form in counts:
            self.spellings[lexicon.spelling.key(form)].append(form)

    def learn(self, lexeme: Lexeme | None) -> int:
        forms = (
            {row.form for row in self.lexicon.inflect(lexeme) if row.analysable} if lexeme else ()
        )
        key, fits = self.lexicon.spelling.key, self.lexicon.spelling.fits
        words = {word for form in forms for word in self.spellings[key(form)] if fits(word, form)}
        return sum(self.counts.pop(word, 0) for word in words)


class EndingGuesser:
    """Ranks the ways to inflect by how many known forms share the word's longest ending."""

    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self.rules: list[tuple[Template, str]] = []
        self.numbers: dict[Template, range] = {}
        self.votes: dict[tuple[bool, str], Counter[int]] = defaultdict(Counter)
        for lexeme in lexicon.lexemes:
            self.learn(lexeme)

    def learn(self, lexeme: Lexeme) -> None:
        template, root = template_of(without_alternation(lexeme, self.lexicon), self.lexicon)
        if " " in lexeme.lemma or root.tail:
            return
        if template not in self.numbers:
            forms = dict.fromkeys(row.form for row in template.rows(self.lexicon))
            self.numbers[template] = range(len(self.rules), len(self.rules) + len(forms))
            self.rules += [(template, form) for form in forms]
        for number in self.numbers[template]:
            form = self.rules[number][1].replace(ROOT, root.head)
            for length in range(1, LONGEST_ENDING + 1):
                self.votes[form[:1].isupper(), form[-length:]][number] += 1

    def guess(self, word: str) -> list[Lexeme]:
        found: dict[object, Lexeme] = {}
        for length in range(LONGEST_ENDING, 0, -1):
            for number, _ in self.votes[word[:1].isupper(), word[-length:]].most_common():
                template, form = self.rules[number]
                if root := root_in(word, form):
                    lexeme = template.fill(root)
                    found.setdefault(frozenset(table_of(lexeme, self.lexicon)), lexeme)
                if len(found) == RANKED:
                    return list(found.values())
        return list(found.values())


def by_forms(
    lexicon: Lexicon, reviewer: Reviewer, unknown: Unknown, per_round: int
) -> Iterator[tuple[Step, bool]]:
    """Each round lists the commonest unknown forms. True marks one that has become known since."""
    guesser = EndingGuesser(lexicon)
    spellings = defaultdict(list)
    for form in unknown.counts:  # commonest first
        spellings[form.lower()].append(form)
    waiting = sorted(spellings.values(), key=lambda forms: -sum(map(unknown.counts.get, forms)))
    waiting = [forms[0].lower() if forms[0].lower() in forms else forms[0] for forms in waiting]
    while waiting:
        for word in waiting[:per_round]:
            if word not in unknown.counts:
                yield Step(1, 0), True
                continue
            verdict, presses = reviewer.answer(word, guesser.guess(word))
            if verdict.lexeme:
                guesser.learn(verdict.lexeme)
            yield Step(presses, unknown.learn(verdict.lexeme)), False
        waiting = [word for word in waiting[per_round:] if word in unknown.counts]


def by_lexemes(
    project: lexforge.Project, reviewer: Reviewer, unknown: Unknown, rounds: int, per_round: int
) -> Iterator[tuple[Step, float]]:
    """Real rounds and cards. Beside each step: its cost if confident items go through Bulk."""
    for _ in range(rounds):
        print(run_round(project, 2 * per_round).text(), file=sys.stderr)
        for _ in range(per_round):
            if (card := next_card(project, "simulated")) is None:
                break
            lexemes = [candidate.lexeme for candidate in card.candidates]
            verdict, presses = reviewer.answer(card.item.word, lexemes)
            decide(project, "simulated", card.item, verdict)
            with_bulk: float = presses
            if card.item.probability >= BULK_PROBABILITY and not card.lexicon.lookup(
                lexemes[0].lemma
            ):
                # One click accepts a page. A wrong row costs a click to untick, and then its card.
                with_bulk = 1 / BULK_ROWS + (0 if verdict.lexeme == lexemes[0] else 1 + presses)
            yield Step(presses, unknown.learn(verdict.lexeme)), with_bulk


def accumulated(steps: Sequence[Step]) -> list[Step]:
    totals = [Step(0, 0)]
    for presses, tokens in steps:
        totals.append(Step(totals[-1].presses + presses, totals[-1].tokens + tokens))
    return totals


def start(task: Path) -> tuple[lexforge.Project, Reviewer]:
    lexforge.import_lexicon([task / "lexicon.dix"], language="hr", store=task / "young.db")
    project = lexforge.Project(task / "young.db")
    lexforge.add_corpus(project, [task / "evidence.tsv"])
    full = reading.read(SHARED / "data/lexicons/apertium-hbs.metadix.xz", project.language)
    in_use = (lexeme for lexeme in full.lexemes if not lexeme.exclusion)
    return project, Reviewer(Lexicon(in_use, {**project.lexicon().paradigms, **full.paradigms}))


def sampled(
    words: list[Trial], is_right: dict[str, bool], precision: float, seed: int
) -> tuple[int, list[bool]]:
    """Review what `accept` asks for until it accepts or gives up: the cards, and the batch."""
    trials, reviewed = random.Random(seed).sample(words, len(words)), set()
    while (found := assess(trials, precision)) and found.needed:
        reviewed.update(found.needed)
        trials = [
            t._replace(is_right=is_right[t.word]) if t.word in reviewed else t for t in trials
        ]
    return len(reviewed), [is_right[word] for word in found.vouched] if found else []


def report_acceptance(project: lexforge.Project, reviewer: Reviewer) -> None:
    print(run_round(project).text(), file=sys.stderr)
    first = {item.word: candidates_of(item)[:1] for item in waiting_items(project, ["new"])}
    drawn = [Trial(each.word, each.probability, None) for each in prospect_of(project, 0.9).drawn]
    is_right = {
        word: reviewer.answer(word, [first[word][0].lexeme])[0].action is Action.ACCEPT
        for word, *_ in drawn
    }
    listed = [each for each in drawn if each.word in reviewer.dictionary]
    for name, words in (("all likely words", drawn), ("those that the dictionary has", listed)):
        print(f"{name}: {len(words):,}, {fmean(is_right[each.word] for each in words):.1%} right")
        print("precision  batches  below it  cards  accepted  lowest")
        for precision in PRECISIONS:
            runs = [sampled(words, is_right, precision, seed) for seed in range(SAMPLES)]
            reached = [fmean(batch) for _, batch in runs if batch]
            print(
                f"{precision:9.0%}{len(reached):9}{sum(each < precision for each in reached):10}"
                f"{fmean(cards for cards, _ in runs):7.0f}"
                f"{fmean(len(batch) for _, batch in runs):10.0f}",
                f"{min(reached):7.1%}" if reached else "",
            )


def replay(
    project: lexforge.Project, reviewer: Reviewer, rounds: int, per_round: int
) -> tuple[dict[str, list[Step]], int, int]:
    young, counts = project.lexicon(), dict(word_counts(project).select("form", "count").rows())
    unknown = {form: count for form, count in counts.items() if form not in young}
    ours = list(by_lexemes(project, reviewer, Unknown(unknown, young), rounds, per_round))
    to_gain, theirs = sum(step.tokens for step, _ in ours), []
    for step, is_known in by_forms(young, reviewer, Unknown(unknown, young), per_round):
        theirs.append((step, is_known))
        if (to_gain := to_gain - step.tokens) <= 0:
            break
    curves = {
        "lexforge, Bulk and cards": [step._replace(presses=cost) for step, cost in ours],
        "lexforge, cards only": [step for step, _ in ours],
        "forms, known ones dropped at once": [step for step, is_known in theirs if not is_known],
        "forms, listed once a round": [step for step, _ in theirs],
    }
    tokens = sum(counts.values())
    totals = {name: accumulated(steps) for name, steps in curves.items()}
    return totals, tokens - sum(unknown.values()), tokens


def report(curves: dict[str, list[Step]], known: int, tokens: int, plot: Path) -> None:
    from matplotlib.figure import Figure

    gains = [round(min(each[-1].tokens for each in curves.values()) * n / 4) for n in (2, 3, 4)]
    print(f"{f'key presses from {known / tokens:.2%} to':36}", end="")
    print(*(f"{(known + gain) / tokens:8.2%}" for gain in gains))
    figure = Figure(figsize=(7, 4), layout="constrained")
    axes = figure.add_subplot(xlabel="key presses and clicks", ylabel="coverage, %")
    for name, curve in curves.items():
        reached = (curve[bisect_left(curve, gain, key=lambda s: s.tokens)] for gain in gains)
        print(f"{name:36}", *(f"{step.presses:8,.0f}" for step in reached))
        coverage = [100 * (known + step.tokens) / tokens for step in curve]
        axes.plot([step.presses for step in curve], coverage, label=name)
    axes.legend(frameon=False, loc="lower right")
    figure.savefig(plot)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", default="1")
    parser.add_argument("--rounds", type=int, default=4)
    parser.add_argument("--per-round", type=int, default=750)
    parser.add_argument("--plot", type=Path, default=Path("replay.png"))
    parser.add_argument("--acceptance", action="store_true")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as task:
        judge = [sys.executable, SHARED / "judges/paradigms.py"]
        subprocess.run([*judge, "prepare", "hr-young", task, "--seed", options.seed], check=True)
        project, reviewer = start(Path(task))
        if options.acceptance:
            report_acceptance(project, reviewer)
        else:
            report(*replay(project, reviewer, options.rounds, options.per_round), options.plot)


if __name__ == "__main__":
    main()
