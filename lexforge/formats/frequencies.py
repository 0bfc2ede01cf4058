"""How often rows and lemmas occur: as the source says, else as the project's corpora do."""

from collections.abc import Iterable, Iterator, Sequence

import polars as pl

from lexforge.counting import word_counts
from lexforge.formats.rows import ROWS_IN_A_BATCH, Rows
from lexforge.lexicon.details import FREQUENCY, PER_MILLION, decode_details
from lexforge.store import lexemes
from lexforge.store.schema import batches

LESS_LIKELY = "lemmas of a form that has a likelier one"
_IMPORTED = {
    **dict.fromkeys(["form", "lemma", "tag"], pl.String),
    **dict.fromkeys(["own_count", "own_rate"], pl.Float64),
}
# Millions of imported rows are held by their hash, in a sixth of the memory.
_KEY = pl.concat_str("form", "lemma", "tag", separator="\t").hash().alias("key")


class Frequencies:
    """The corpora are not tagged, so every reading of a form has the count of that form."""

    def __init__(self, rows: Rows) -> None:
        self._rows = rows
        self._counted = _counted(rows)
        self._imported = _imported(rows)
        self._are_known = bool(len(self._counted) or len(self._imported))
        if not self._are_known:
            rows.warnings.append(
                "The project has no frequencies, so all are 0 and the choice between lemmas of "
                "one form is a guess. To give it some: lexforge corpus add PATH"
            )

    def likeliest_first(self) -> Iterator[pl.DataFrame]:
        """The rows by falling `rate`. Among equals, the lemma with the commonest forms is first."""
        if not self._are_known:
            yield from self.batches()
            return
        seen = pl.concat(self._seen())
        weights = _lemma_weights([seen])
        seen = seen.join(weights, on="lemma", maintain_order="left")
        seen = seen.sort("rate", "weight", descending=True, maintain_order=True).drop("weight")
        yield from seen.iter_slices(ROWS_IN_A_BATCH)
        del seen
        yield from (batch.filter(pl.col("rate") <= 0) for batch in self.batches(weights))

    def commonest_lemma_first(self) -> Iterator[pl.DataFrame]:
        return self.batches(_lemma_weights(self._seen()) if self._are_known else None)

    def batches(self, weights: pl.DataFrame | None = None) -> Iterator[pl.DataFrame]:
        """The rows with `count` and `rate` (per million), in the order of `Rows.batches`."""
        for batch in self._rows.batches(weights):
            found = _look_up(self._counted, batch["form"].hash())
            if len(self._imported):
                own = _look_up(self._imported, batch.select(_KEY).to_series())
                found = pl.DataFrame(
                    {name: own[f"own_{name}"].fill_null(found[name]) for name in found.columns}
                ).with_columns(pl.col("count").round().cast(pl.Int64))
            yield batch.hstack(found.fill_null(0))

    def _seen(self) -> Iterator[pl.DataFrame]:
        return (batch.filter(pl.col("rate") > 0) for batch in self.batches())


def _lemma_weights(seen: Iterable[pl.DataFrame]) -> pl.DataFrame:
    """Each form's frequency is shared equally among the lemmas that have it."""
    rate = pl.col("rate")
    forms = pl.concat(x.group_by(pl.col("form").hash(), "lemma").agg(rate.max()) for x in seen)
    # Whole numbers, so that the order of lemmas does not hang on the order of additions.
    shares = forms.with_columns(weight=(rate * 1e6 / pl.len().over("form")).cast(pl.Int64))
    return shares.group_by("lemma").agg(pl.col("weight").sum())


def likeliest(rows: pl.DataFrame, by: list[str], key: Sequence[str] = ("key",)) -> pl.DataFrame:
    """For each key, the row that is highest `by` these; among equals the first."""
    order = rows.select(pl.arg_sort_by(by, descending=True, maintain_order=True)).to_series()
    is_first = rows.select(key).hash_rows().gather(order).is_first_distinct()
    return rows[order.filter(is_first).sort()]


def _look_up(table: pl.DataFrame, keys: pl.Series) -> pl.DataFrame:
    """Each key's row, or nulls, of a table sorted by `key`. A join would read it all each time."""
    if table.is_empty():
        return table.drop("key").clear(len(keys))
    runs = keys.rle().struct["value"]
    nearest = table[table["key"].search_sorted(runs).clip(upper_bound=len(table) - 1)]
    return nearest.select(pl.when(pl.col("key") == runs).then(pl.exclude("key")))[keys.rle_id()]


def _counted(rows: Rows) -> pl.DataFrame:
    """A form in small letters is also counted where it is capitalised, but not the reverse."""
    counts = word_counts(rows.project).select("form", "count")
    form, count = pl.col("form"), pl.col("count")
    folded = counts.group_by(form.str.to_lowercase()).agg(count.sum())
    both = pl.concat([folded, counts.filter(form != form.str.to_lowercase())])
    rate = count * 1e6 / counts["count"].sum()
    return both.select(count, key=form.hash(), rate=rate).sort("key")


def _imported(rows: Rows) -> pl.DataFrame:
    lemmas = {lexeme.id: lexeme.lemma for lexeme in rows.lexicon.lexemes}
    parts = [pl.DataFrame(schema=_IMPORTED).select(_KEY, "own_count", "own_rate")]
    with rows.project.store.reading() as db:
        for blobs in batches(lexemes.details(db, lemmas), 2000):
            facts = [
                (form, *reading, _number(said.get(FREQUENCY)), _number(said.get(PER_MILLION)))
                for id_, blob in blobs
                for (form, tag), said in decode_details(blob).rows.items()
                if FREQUENCY in said or PER_MILLION in said
                for reading in rows.tagset.readings(lemmas[id_], tag)
            ]
            part = pl.DataFrame(facts, schema=_IMPORTED, orient="row")
            parts.append(part.select(_KEY, "own_count", "own_rate"))
    count, rate = pl.col("own_count"), pl.col("own_rate")
    return (
        pl.concat(parts)
        .with_columns(rate.fill_null((count * 1e6 / count.sum()).fill_nan(0)))
        .group_by("key")
        .agg(pl.when(count.count() > 0).then(count.sum()), rate.sum())
        .sort("key")
    )


def _number(value: object) -> float | None:
    return float(value) if isinstance(value, int | float) else None
