import pytest

from lexforge.curation.agreement import clustered_alpha, nominal_alpha

# Four coders and twelve units with missing values: Krippendorff's worked example gives 0.743.
CODERS = ["123321412...", "1233224125.3", ".3332342251.", "12332441251."]
UNITS = [[None if label == "." else label for label in unit] for unit in zip(*CODERS, strict=True)]


def test_the_published_example():
    found = nominal_alpha(UNITS)
    assert found.alpha == pytest.approx(0.743, abs=0.0005)
    assert found.units == 11
    assert found.low < found.alpha < found.high <= 1


def test_alpha_is_undefined_without_pairs_or_variety():
    assert nominal_alpha([]) is None
    assert nominal_alpha([["a", None], ["b"]]) is None
    assert nominal_alpha([["a", "a"], ["a", "a"]]) is None


def test_more_units_narrow_the_interval_but_copies_within_a_cluster_do_not():
    few, many = nominal_alpha(UNITS), nominal_alpha(UNITS * 50)
    copies = clustered_alpha([unit] * 50 for unit in UNITS)
    assert copies.alpha == pytest.approx(many.alpha)
    assert many.high - many.low < (few.high - few.low) / 4
    assert copies.high - copies.low == pytest.approx(few.high - few.low, rel=0.2)
