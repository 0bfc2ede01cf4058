"""Deciding whether a file is a newer version of a stored source, or an additional one."""

from collections import ChainMap, Counter
from collections.abc import Sequence

from lexforge.errors import LexforgeError, did_you_mean, first_few
from lexforge.formats.output import uncompressed
from lexforge.lexicon import Lexeme, Lexicon
from lexforge.lexicon.source import DIX, Source
from lexforge.store import Connection, holdings, lexemes, paradigms, sources
from lexforge.store.sources import StoredSource

# A newer version keeps this share of the older one's lexemes.
KEPT_SHARE = 0.5
# Under another name it keeps more: two people's word lists may well overlap by half.
RENAMED_KEPT_SHARE = 0.8
# It may then be this many times as large. Sloleks is no version of a word list.
GROWTH = 4


class UnaskedReplacementError(LexforgeError):
    """The file would replace a source in a way that the user must ask for."""

    def __init__(self, message: str, replaced: StoredSource) -> None:
        super().__init__(message)
        self.replaced = replaced


def named_source(name: str, stored: Sequence[StoredSource]) -> StoredSource:
    """The source that the user asks to replace."""
    found = [each for each in stored if name in (each.name, each.path)]
    if len(found) != 1:
        names = [each.path if found else each.name for each in found or stored]
        raise LexforgeError(
            f"--replace {name} must name one of the store's sources ({', '.join(names)})."
            f"{'' if found else did_you_mean(name, names)}"
        )
    return found[0]


def refuse_second_dix(
    source: Source, stored: Sequence[StoredSource], replaced: StoredSource | None
) -> None:
    for each in stored:
        if source.format == each.format == DIX and each != replaced:
            raise _second_dix(source, each, "")


def earlier_version(
    db: Connection, source: Source, candidates: Sequence[StoredSource]
) -> StoredSource | None:
    """The source that this one succeeds; None if it is an additional one. In doubt, ask."""
    candidates = [each for each in candidates if (each.format == DIX) == (source.format == DIX)]
    if not candidates:
        return None
    sizes, kept = Counter(sources.sizes(db)), _kept(db, source)
    for each in sorted(candidates, key=lambda each: (each.name != source.name, -kept[each.id])):
        same_name = uncompressed(each.name) == uncompressed(source.name)
        share = f"{kept[each.id]:,} of its {sizes[each.id]:,} lexemes"
        is_kept = kept[each.id] >= KEPT_SHARE * sizes[each.id]
        if each.format == DIX and not is_kept:
            raise _second_dix(source, each, f" and keeps {share}")
        # Bare triples, such as our own export, must not push out accents and frequencies.
        is_poorer = not any(source.details) and sources.has_details(db, each.id)
        is_renamed = (
            kept[each.id] >= RENAMED_KEPT_SHARE * sizes[each.id]
            and len(source.lexemes) <= GROWTH * sizes[each.id]
            and not is_poorer
        )
        if is_kept and same_name:
            return each
        if is_kept and (each.format == DIX or is_renamed):
            if not (lost := _diminished(db, each, source)):
                return each
            words = f"{len(lost):,} of its words ({first_few(lost, 5)})"
            if each.format == DIX:
                raise _second_dix(source, each, f" and take away {words}")
            source.warnings.append(
                f"{source.name} is much like {each.name}, but lacks all or part of {words}, so "
                f"both are kept. If it is a newer version, import it with --replace {each.name}."
            )
        if same_name and (kept[each.id] or each.path == source.path != ""):
            raise UnaskedReplacementError(
                f"The store has an earlier {each.name}, and this one keeps only {share}. If it "
                f"is a newer version, add --replace {each.name}; to keep both, add --add.",
                each,
            )
    return None


def _diminished(db: Connection, old: StoredSource, new: Source) -> list[str]:
    """The lemmas that would lose a lexeme or, in a table, a cell. Those added here would stay."""
    before = Lexicon(lexemes.load(db, lexemes.imported_from(old.id)), paradigms.originals(db))
    after = Lexicon(new.lexemes, ChainMap(new.paradigms, before.paradigms))  # type: ignore[arg-type]

    def size(lexicon: Lexicon, lemma: str) -> int:
        found = lexicon.lookup(lemma)
        if new.format == DIX:  # its lines may be regrouped, and its pardefs revised
            return len({each.word_class for each in found})
        return len({row.tag for each in found for row in lexicon.inflect(each)})

    unchanged = {each[:3] for each in new.lexemes}
    lemmas = sorted({each.lemma for each in before.lexemes if each[:3] not in unchanged})
    return [lemma for lemma in lemmas if size(after, lemma) < size(before, lemma)]


def _second_dix(source: Source, dix: StoredSource, remark: str) -> LexforgeError:
    return UnaskedReplacementError(
        f"A store holds one Apertium dictionary. {source.name} would replace {dix.name}{remark}. "
        f"If you mean that, add --replace {dix.name}; else name another store with --store.",
        dix,
    )


def _kept(db: Connection, source: Source) -> Counter[int | None]:
    """For each stored source, how many of its lexemes the new one has too, perhaps corrected."""
    stored = Lexicon([], paradigms.originals(db))
    new = Lexicon(source.lexemes, ChainMap(source.paradigms, stored.paradigms))  # type: ignore[arg-type]

    def is_kept(old: Lexeme) -> bool:
        successors = new.lookup(old.lemma)
        if source.format == DIX or any(each.entries == old.entries for each in successors):
            return True
        # A table of plurals is no new version of a table of singulars.
        forms = {row.form for row in stored.inflect(old)}
        still = forms & {row.form for each in successors for row in new.inflect(each)}
        return len(still) >= KEPT_SHARE * len(forms)

    namesakes = holdings.namesakes(db, {lexeme.lemma for lexeme in source.lexemes})
    return Counter(
        each.source_id for same in namesakes.values() for each in same if is_kept(each.lexeme)
    )
