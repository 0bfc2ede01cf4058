from pathlib import Path

import pytest

from lexforge import Project, add_corpus, import_lexicon


@pytest.fixture
def project_of():
    """Makes a project from a dix of these paradigms and (stem, paradigm) pairs, and word counts.

    A paradigm is its word class and its endings by tag. The first ending is the lemma's.
    """
    opened = []

    def project_of(paradigms, entries, counts):
        symbols, pardefs, lemma_endings = set(), [], {}
        for name, (word_class, endings) in paradigms.items():
            cells = [cell.split(":") for cell in endings.split()]
            lemma = lemma_endings[name] = cells[0][1]
            symbols |= {word_class, *(tag for tag, _ in cells)}
            rows = (
                f'<e><p><l>{end}</l><r>{lemma}<s n="{word_class}"/><s n="{tag}"/></r></p></e>\n'
                for tag, end in cells
            )
            pardefs.append(f'<pardef n="{name}">\n{"".join(rows)}</pardef>\n')
        sdefs = "".join(f'<sdef n="{each}"/>' for each in sorted(symbols))
        lines = "".join(
            f'<e lm="{stem}{lemma_endings[name]}"><i>{stem}</i><par n="{name}"/></e>\n'
            for stem, name in entries
        )
        Path("made.dix").write_text(
            f"<dictionary><sdefs>{sdefs}</sdefs>\n<pardefs>\n{''.join(pardefs)}</pardefs>\n"
            f'<section id="main" type="standard">\n{lines}</section></dictionary>',
            "utf-8",
        )
        Path("counts.tsv").write_text("".join(f"{x}\t{n}\n" for x, n in counts.items()), "utf-8")
        import_lexicon(["made.dix"], language="hr")
        opened.append(Project())
        add_corpus(opened[-1], ["counts.tsv"])
        return opened[-1]

    yield project_of
    for project in opened:
        project.store.close()
