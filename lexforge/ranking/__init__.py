"""Predicting the lemma and paradigm of unknown words. docs/architecture.md tells how.

Begin with `inflections`, which defines inflection classes, and then `model.rank`, the whole way
from words to candidates.

    the lexicon    inflections, kinds, alternations, mutations -> compiling -> inventory
    the corpus     words -> corpus; context_model -> contexts
    both, counted  cues -> statistics
    ranking        queries -> proposals -> features/ -> choices -> scorer -> adaptation -> model
    learning       examples, self_training -> training -> building, updating, saving
    measuring      evaluation, treebank
    answering      ranker -> records, questions, grouping, reports

All work is done on columns. Where one thing has many rows, such as a proposal and its forms, a
column named `owners` tells whose each row is. `root` is a column of places in `roots`, and `word`
likewise. A comment such as [word, letter case] names an array's axes.
"""

from lexforge.lexicon.tables import Cell, Difference, differences, table_of
from lexforge.ranking.building import last_ranker, load_ranker, predict, train
from lexforge.ranking.evaluation import Accuracy, Evaluation, Threshold, evaluate, threshold_for
from lexforge.ranking.grouping import Group, group_forms
from lexforge.ranking.questions import Question, best_question
from lexforge.ranking.ranker import Ranker
from lexforge.ranking.records import Candidate, Hints, Prediction

__all__ = [
    "Accuracy",
    "Candidate",
    "Cell",
    "Difference",
    "Evaluation",
    "Group",
    "Hints",
    "Prediction",
    "Question",
    "Ranker",
    "Threshold",
    "best_question",
    "differences",
    "evaluate",
    "group_forms",
    "last_ranker",
    "load_ranker",
    "predict",
    "table_of",
    "threshold_for",
    "train",
]
