"""Predictions as plain records for listings, and as text for people."""

import json
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import Any

from lexforge.lexicon import Analysis, Lexeme, Lexicon
from lexforge.lexicon.edits import paradigm_names
from lexforge.lexicon.tables import Difference, differences, table_of, variants_of
from lexforge.lexicon.templates import ROOT, TAIL, Root, Template, template_of
from lexforge.project import Project
from lexforge.ranking.questions import Question, best_question
from lexforge.ranking.records import Candidate, Prediction
from lexforge.store import paradigms

_DIGITS = 6
_to_json = json.JSONEncoder(ensure_ascii=False).encode


class Reporter:
    """Spells out candidates' tables, which needs a project's paradigms but not its lexemes.

    `script` writes each word in the script that the reader wants.
    """

    def __init__(self, project: Project, script: Callable[[str], str] = str) -> None:
        self._script = script
        with project.store.reading() as db:
            self.lexicon = Lexicon([], paradigms.load(db))
        self._prepared_table = lru_cache(maxsize=2000)(self._prepare_table)

    def json_line(self, prediction: Prediction, *, explain: bool = False) -> str:
        """A word with its candidates and their tables; `explain` adds how to choose among them."""
        record = {
            "form": self._script(prediction.form),
            "fits": prediction.fits,
            "no_fit": round(prediction.no_fit, _DIGITS),
        }
        if explain:
            question = self._question(prediction.candidates)
            record["differences"] = [x._asdict() for x in self._differences(prediction.candidates)]
            record["question"] = question and question._asdict()
        candidates = (
            _with_key(self._summary(each), "table", self._table_with(prediction.form, each.lexeme))
            for each in prediction.candidates
        )
        return _with_key(record, "candidates", f"[{', '.join(candidates)}]") + "\n"

    def rows(self, prediction: Prediction) -> list[dict[str, Any]]:
        """A row for each candidate, without its table. A word that has none gets one row."""
        rows = []
        for rank, candidate in enumerate(prediction.candidates, 1):
            summary = self._summary(candidate)
            attested = [f"{form} {count}" for form, count in summary["attested"]]
            rows.append({"rank": rank, **summary, "attested": attested})
        return [{"form": self._script(prediction.form), **row} for row in rows or [{}]]

    def remarks(self, prediction: Prediction, known: Sequence[Analysis]) -> Iterator[str]:
        """Why the first candidate leads, and how to tell it from the others."""
        candidates = prediction.candidates
        if lemmas := dict.fromkeys(self._script(each.lemma) for each in known):
            yield f"The lexicon already has this form, under: {', '.join(lemmas)}"
        if not candidates:
            yield "No paradigm can produce this word."
            return
        if not prediction.fits:
            yield "No paradigm is likely to fit: check every form, or give a hint."
        attested = ", ".join(f"{self._script(form)} {n:,}" for form, n in candidates[0].attested)
        yield f"In the corpus: {attested or 'no form of the first candidate'}"
        for tag, forms in self._differences(candidates, limit=3):
            cells = (f"{rank}. {'/'.join(each) or '-'}" for rank, each in enumerate(forms, 1))
            yield f"{tag}  {'  '.join(cells)}"
        if question := self._question(candidates):
            yes, no = (", ".join(str(n + 1) for n in side) for side in (question.yes, question.no))
            yield (
                f"Is there a form {question.form} ({question.tag})? Yes: {yes}. No: {no}. "
                "Answer with --has or --lacks."
            )

    def _differences(self, candidates: Sequence[Candidate], **limit: int) -> Iterator[Difference]:
        for tag, cells in differences([x.lexeme for x in candidates], self.lexicon, **limit):
            yield Difference(tag, tuple(tuple(map(self._script, forms)) for forms in cells))

    def _question(self, candidates: Sequence[Candidate]) -> Question | None:
        question = best_question(candidates, self.lexicon)
        return question and question._replace(form=self._script(question.form))

    def _summary(self, candidate: Candidate) -> dict[str, Any]:
        lexeme = candidate.lexeme
        return {
            "lemma": self._script(lexeme.lemma),
            "word_class": lexeme.word_class,
            "probability": round(candidate.probability, _DIGITS),
            "tags_probability": round(candidate.tags_probability, _DIGITS),
            "variant": candidate.variant,
            "paradigms": paradigm_names(lexeme),
            "resembles": tuple(map(self._script, candidate.resembles)),
            "attested": [(self._script(form), count) for form, count in candidate.attested],
        }

    def _table_with(self, word: str, lexeme: Lexeme) -> str:
        """The table, and the word's own rows if the lexeme only analyses it."""
        table, spellings = self._table(lexeme), {word, word.lower(), word.capitalize()}
        if any(_to_json(self._script(each)) in table for each in spellings):
            return table
        own = (cell for cell in variants_of(lexeme, self.lexicon) if cell.form in spellings)
        return _to_json([*json.loads(table), *((self._script(x), tag) for x, tag in own)])

    def _table(self, lexeme: Lexeme) -> str:
        if self._script is not str:  # a digraph may span the end of the root
            return _to_json([(self._script(x), tag) for x, tag in table_of(lexeme, self.lexicon)])
        # Tables are most of the output, so each template's JSON is made once and then filled in.
        template, root = template_of(lexeme, self.lexicon)
        return Root(*(_to_json(part)[1:-1] for part in root)).fill(self._prepared_table(template))

    def _prepare_table(self, template: Template) -> str:
        text = _to_json(table_of(template.fill(Root(ROOT, TAIL)), self.lexicon))
        return text.replace(_to_json(ROOT)[1:-1], ROOT).replace(_to_json(TAIL)[1:-1], TAIL)


def _with_key(record: dict[str, Any], key: str, ready_json: str) -> str:
    return f'{_to_json(record)[:-1]}, "{key}": {ready_json}}}'
