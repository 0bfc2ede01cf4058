"""Predicting the lemma and paradigm of unknown words. docs/prediction.md tells how.

Begin with `layouts`, which defines shapes and tables, and then `model.rank`, the whole way from
words to candidates.

    what is known    layouts, alternations -> stocktaking -> inventory; evidence; statistics
    proposing        candidates
    describing       queries -> attestation, resemblance (relatives), signatures
                     -> shape_lists, table_lists (lists)
    scoring          network, trees -> calibration -> model
    learning         examples, answers -> training -> building, saving; evaluation
    answering        ranker -> records, differences, grouping, reports

All work is done on columns (`arrays`). Where one thing has many rows, such as a proposal and its
forms, a column named `at` gives each row's owner.
"""

from lexforge.lexicon.tables import Cell, Difference, differences, table_of
from lexforge.ranking.building import last_ranker, load_ranker, predict, train
from lexforge.ranking.calibration import Threshold
from lexforge.ranking.evaluation import Accuracy, Evaluation, evaluate, threshold_for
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
