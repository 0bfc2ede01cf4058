from collections import Counter

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from lexforge.learning.arrays import Ragged, best_of_each, shared_sums
from lexforge.learning.hashing import CountTable, HashedStrings, combine

words = st.lists(st.text("ač\0𝔘", max_size=5), min_size=1, max_size=8)
rows = st.lists(st.lists(st.integers(-9, 9), max_size=4), min_size=1, max_size=6)


@given(rows)
def test_a_ragged_array_acts_as_its_lists(lists):
    ragged = Ragged(np.array([len(row) for row in lists]))
    values = np.array([value for row in lists for value in row], float)
    backwards = np.arange(len(lists))[::-1]
    assert values[ragged.items_of(backwards)].tolist() == [v for row in lists[::-1] for v in row]
    assert ragged.reduce(np.add, values).tolist() == [sum(row) for row in lists for _ in row]
    assert values[ragged.best(values, 2)].tolist() == [
        value for row in lists for value in sorted(row, reverse=True)[:2]
    ]
    totals = np.bincount(ragged.rows, ragged.softmax(values), len(lists))
    assert np.allclose(totals, [bool(row) for row in lists])


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(-2, 2))))
def test_items_with_one_key_share_a_sum_and_a_best_item(items):
    keys, values = np.array(items, int).reshape(-1, 2).T
    places = {key: [n for n, item in enumerate(items) if item[0] == key] for key in sorted(keys)}
    assert shared_sums(keys, values).tolist() == [values[places[key]].sum() for key in keys]
    best = [max(each, key=values.__getitem__) for each in places.values()]
    assert best_of_each(keys, values).tolist() == best


@given(words, words)
def test_a_string_has_one_hash_however_it_is_reached(stems, endings):
    stems, endings = map(list, zip(*zip(stems, endings, strict=False), strict=True))
    every = np.arange(len(stems))
    forms = HashedStrings([stem + ending for stem, ending in zip(stems, endings, strict=True)])
    left, right = HashedStrings(stems), HashedStrings(endings)
    assert (right.join(left.whole, every) == forms.whole).all()
    assert (forms.part(every, 0, left.lengths) == left.whole).all()
    assert (forms.suffix(every, right.lengths) == right.whole).all()
    assert len(set(left.whole.tolist())) == len(set(stems))


@given(words, words)
def test_a_count_table_counts_as_a_counter_does(counted, asked):
    table = CountTable.of(combine(HashedStrings(counted).whole, 7))
    found = table[combine(HashedStrings(asked).whole, 7)]
    assert found[:, 0].tolist() == [Counter(counted)[word] for word in asked]


def test_a_count_stops_at_its_greatest_value():
    hashes = HashedStrings(["a"] * 300).whole
    assert CountTable.of(hashes, 1, 2, np.uint8)[hashes[:1]].tolist() == [[0, 255]]
