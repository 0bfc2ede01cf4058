"""The rows of a lexicon with their tags mapped, in batches. Every tagger's export starts here.

Each paradigm is mapped once. Its stems are then joined to it in Polars, whole lemmas at a time,
so memory does not grow with the number of rows.
"""

import io
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import cache
from itertools import chain
from pathlib import Path

import polars as pl

from lexforge import progress
from lexforge.counting.scripts import in_script
from lexforge.formats.endings import Endings, stems_of
from lexforge.formats.options import ExportOptions, ExportReport
from lexforge.formats.output import writing
from lexforge.formats.selection import chosen_language, chosen_lexicon
from lexforge.formats.spool import Spool
from lexforge.languages.scripts import Transliterator
from lexforge.lexicon.model import word_class_of
from lexforge.lexicon.templates import shared_prefix
from lexforge.project import Project
from lexforge.store.schema import batches
from lexforge.tagsets import Reading, find_tagset
from lexforge.tagsets.tagset import APERTIUM, OTHER_TAGS

ROWS_IN_A_BATCH = 250_000
_STEMS = {"stem": pl.String, "lemma": pl.String, "start": pl.Int64, "end": pl.Int64}
_BREAKS = ["\t", "\n", "\r", "\0"]


class Rows:
    """The distinct rows that an export holds: `form`, `lemma` and `tag`.

    `tags` and `analysis_only` are the format's defaults, which the user's options overrule.
    """

    def __init__(
        self,
        project: Project,
        options: ExportOptions,
        *,
        tags: str | None = None,
        analysis_only: bool = True,
    ) -> None:
        self.project = project
        self.language = chosen_language(project, options)
        self.tagset = find_tagset(
            project.tagset, self.language, options.mapping, output=options.tags or tags
        )
        self._script = options.script and in_script(project, options.script, self.language)
        self.lexicon = chosen_lexicon(project, options)
        if options.analysis_only is not None:
            analysis_only = options.analysis_only
        endings = Endings(self.lexicon, self.tagset, self.language, analysis_only)
        stems = (
            (stem.form, lemma, run.start, run.end)
            for stem, paradigm in stems_of(self.lexicon)
            for lemma, run in endings.runs(stem, paradigm)
        )
        frames = (pl.DataFrame(some, _STEMS, orient="row") for some in chain([[]], batches(stems)))
        self._stems = pl.concat(frames, rechunk=True).sort("lemma", maintain_order=True)
        self._forms = pl.Series(endings.forms, dtype=pl.String)
        self._tags = pl.Series(endings.tags, dtype=pl.Enum(sorted(set(endings.tags))))
        self.warnings: list[str] = []
        self._classless: set[str] = set()  # the user's own word classes that have no UPOS
        self._unmapped = endings.total(lambda mapped: mapped.skipped)
        self._lost = endings.total(lambda mapped: mapped.lost)
        self.dropped: Counter[str] = Counter()  # by the format
        self._unfit: Counter[str] = Counter()  # in the latest pass over the rows
        self._sample_lemmas: dict[Hashable, str] = {}  # one of each kind
        self.universal = cache(self.tagset.universal)
        self._lost_in_universal = cache(self.tagset.lost_in_universal)

    def batches(self, weights: pl.DataFrame | None = None) -> Iterator[pl.DataFrame]:
        """All rows, by lemma in the order of its bytes, or by falling `weight` of the `lemma`."""
        stems = self._stems
        if weights is not None:
            stems = stems.join(weights, on="lemma", how="left", maintain_order="left")
            stems = stems.sort(pl.col("weight").fill_null(0), descending=True, maintain_order=True)
        stems = stems.with_columns(
            batch=(pl.col("end") - pl.col("start")).cum_sum() // ROWS_IN_A_BATCH
        ).with_columns(pl.col("batch").first().over("lemma"))
        self._unfit.clear()
        parts = stems.partition_by("batch") or [stems]
        for part in progress.track(parts, "Inflecting", len(parts)):
            yield self._inflect(part)

    def tables(self) -> Iterator[tuple[str, tuple[str, ...]]]:
        """The forms alone, as stems with their distinct endings, in the script to be written."""
        endings_of = cache(lambda start, end: tuple(dict.fromkeys(self._forms[start:end])))
        for stem, start, end in self._stems.drop("lemma").unique(maintain_order=True).iter_rows():
            endings = endings_of(start, end)
            if self._script:  # a digraph may span the cut
                stem = shared_prefix(forms := [self._script(stem + each) for each in endings])
                endings = tuple(form[len(stem) :] for form in forms)
            yield stem, endings

    def spool(self) -> Spool:
        """In the build folder, since the system's temporary folder may be memory."""
        return Spool(self.project.build_path(""))

    def in_script(self, batch: pl.DataFrame) -> pl.DataFrame:
        """The last step before writing: rules and counts know words in the lexicon's script."""
        if not self._script:
            return batch
        for name in {"form", "lemma"}.intersection(batch.columns):
            words = batch[name].unique()
            written = pl.Series(map(self._script, words), dtype=pl.String)
            batch = batch.with_columns(pl.col(name).replace(words, written))
        return batch

    def without(self, batch: pl.DataFrame, unfit: pl.Expr, reason: str) -> pl.DataFrame:
        """Leave rows out, and count them for the report."""
        return _without(batch, unfit, reason, self.dropped)

    def count_lost(self, batch: pl.DataFrame, features: Callable[[str], Iterable[str]]) -> None:
        """Count for the report the features of each row's tag that a format does not write."""
        for tag, count in batch["tag"].value_counts().sort("tag").iter_rows():
            self._lost.update(dict.fromkeys(features(tag), count))

    def described(self, batch: pl.DataFrame, **columns: Callable[[Reading], str]) -> pl.DataFrame:
        """Add columns that follow from the tag and the kind of lemma, such as UD features."""
        lemmas = batch["lemma"].rle().struct["value"]
        kind_of, samples = self.tagset.kind_of, self._sample_lemmas
        alike = pl.Series(
            [samples.setdefault(kind_of(lemma), lemma) for lemma in lemmas], dtype=pl.String
        )
        like = alike.cast(pl.Enum(list(samples.values()))).gather(batch["lemma"].rle_id())
        batch = batch.with_columns(like=like)
        distinct = batch.select("like", "tag").unique()
        readings = list(map(Reading._make, distinct.iter_rows()))
        distinct = distinct.with_columns(
            pl.Series(name, map(describe, readings), pl.String)
            for name, describe in columns.items()
        )
        return batch.join(distinct, on=["like", "tag"], maintain_order="left").drop("like")

    def with_universal(self, batch: pl.DataFrame) -> pl.DataFrame:
        """Add `upos` and `feats`."""
        universal = self.universal
        self.count_lost(batch, self._lost_in_universal)
        batch = self.described(
            batch, upos=lambda each: universal(each).upos, feats=lambda each: universal(each).feats
        )
        if self.tagset.output == OTHER_TAGS:
            self._classless.update(
                map(word_class_of, batch["tag"].filter(batch["upos"] == "X").unique())
            )
        return batch

    def report(self, count: int, unit: str = "rows") -> ExportReport:
        if self._classless:
            self.warnings.append(
                f"These word classes got the UPOS X: {', '.join(sorted(self._classless)[:10])}. "
                "Give them theirs with `universal` rules in --mapping FILE."
            )
        if isinstance(self._script, Transliterator) and (kept := self._script.untouched):
            self.warnings.append(
                f"{len(kept):,} words with foreign letters, and Roman numerals, keep their script: "
                f"{', '.join(sorted(kept)[:5])}."
            )
        skipped = self._unmapped + self._unfit + self.dropped
        return ExportReport(count, unit, skipped, self.warnings, self._lost)

    def write_table(
        self, path: Path, batches: Iterable[pl.DataFrame], *columns: str
    ) -> ExportReport:
        """Write these columns with tabs between them, no header and no quoting."""
        count = 0
        with writing(path) as stream:
            for batch in batches:
                text = io.BytesIO()
                self.in_script(batch.select(columns)).write_csv(
                    text,
                    include_header=False,
                    separator="\t",
                    quote_style="never",
                    float_precision=6,
                    float_scientific=False,
                )
                stream.write(text.getbuffer())
                count += len(batch)
        return self.report(count)

    def _inflect(self, stems: pl.DataFrame) -> pl.DataFrame:
        cells = stems.select("stem", "lemma", at=pl.int_ranges("start", "end")).explode("at")
        form, lemma = pl.col("form"), pl.col("lemma")
        batch = cells.select(
            form=pl.col("stem") + self._forms.gather(cells["at"]),
            lemma=lemma,
            tag=self._tags.gather(cells["at"]),
        )
        batch = batch.filter(batch.hash_rows().is_first_distinct())  # thrice as fast as unique
        if self.tagset.source == APERTIUM and self.tagset.gives_msds:
            has_space = form.str.contains(" ", literal=True)
            reason = "forms of several words, which have no one MSD"
            batch = _without(batch, has_space, reason, self._unfit)
        unfit = (form == "") | (lemma == "")
        unfit |= form.str.contains_any(_BREAKS) | lemma.str.contains_any(_BREAKS)
        reason = "an empty form or lemma, or one with a tab or line break"
        return _without(batch, unfit, reason, self._unfit)


def _without(batch: pl.DataFrame, unfit: pl.Expr, why: str, counts: Counter[str]) -> pl.DataFrame:
    kept = batch.filter(~unfit)
    counts[why] += len(batch) - len(kept)
    return kept
