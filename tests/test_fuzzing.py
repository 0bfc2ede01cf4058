"""Every parser, on samples with a few pieces changed: it refuses clearly, or its laws hold."""

import re
import unicodedata
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from unittest import mock

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import apertium_dix as dix
from corpora import CorpusError, count_words, streams
from corpora.formats import format_of
from corpora.options import Options
from lexforge.errors import LexforgeError
from lexforge.files.conllu import parse_conllu, read_conllu
from lexforge.importers import read_source
from lexforge.languages import Language, find_language, language_from_setting, language_setting
from lexforge.languages.diacritics import Diacritics
from lexforge.lexicon import Lexicon
from lexforge.segmentation.formats import format_lines, read_segmentations
from lexforge.segmentation.options import Notation
from lexforge.tagsets import find_tagset

# Changes to whole elements, cells or lines mostly leave a file well-formed, and so reach deeper.
PIECES = [
    r"<[^<>\n]*>|\w+|.",
    r"<(\w+)[^<>]*(?:/>|>[^<]*</\1>)|[^<\t\n,;]+|.",
    r"<(e|p|wordForm|WordForm)\b.*?</\1>|[^<\n]+\n?|<[^<>]*>|.",
]
ODD_PIECES = [
    *"\t\n\r ,;|\"'<>&=-/\\#_.:[]{}()*?0\0\x85\xa0\xad\u0301\u2028\ufeff²٣İß😀",
    *["", "\n\n", '""', "-1", "1e999", "9" * 30, "null", "NaN", "@@", "&amp;", "<!-- -->"],
]

DIX = """<dictionary><sdefs><sdef n="n"/></sdefs>
<pardefs><pardef n="Y"><e r="LR"><p><l>e</l><r>ije</r></p></e><e><i>ije</i></e></pardef>
<pardef n="N"><e><p><l>a<prm/></l><r>a<s n="n"/><sa/></r></p></e><e alt="x"><i/></e></pardef>
</pardefs><section id="main" type="standard">
<e lm="rijeka"><i>r</i><par n="Y"/><i>k</i><par n="N" prm="" sa="f"/></e>
<group lang="sr"><e><p><l>a<b/>b</l><r>a<j/><g>b</g></r></p><par n="N"/></e></group>
<e><re>[0-9]+(a|b)?</re><par n="N"/></e>
</section></dictionary>"""
SLOLEKS = """<lexicon><entry><head><headword><lemma>čas</lemma></headword>
<lexicalUnit sloleksId="1" type="single"><lexeme>čas</lexeme></lexicalUnit>
<measure type="frequency">9</measure><relatedEntry origin="2">ura</relatedEntry></head><body>
<wordForm><msd language="sl">Somer</msd><orthography norm="variant"><form>časa</form>
<measure type="frequency">7</measure></orthography><accentuationList type="tonemic">
<form script="IPA">čása</form></accentuationList></wordForm></body></entry></lexicon>"""
LMF = """<Lexicon><LexicalEntry id="1"><Lemma><feat att="zapis_oblike" val="čas"/></Lemma>
<RelatedForm><feat att="lema" val="ura"/></RelatedForm><WordForm><feat att="msd" val="Somer"/>
<FormRepresentation><feat att="zapis_oblike" val="časa"/><feat att="IPA_1" val="a"/>
<feat att="pogostnost" val="7"/><feat att="norma" val="nestandardno"/></FormRepresentation>
</WordForm></LexicalEntry></Lexicon>"""
TABLES = [
    "pes\t=\tNcmsn\t9\t\npsa\tpes\tNcmsg\t1.200\t*\nhiša\thiša\tNcfsn\t3\t\n",
    'Nouns\nid,form,lemma,pos,case,count\n1,pes,pes,N,nom,5\n1,"psa",pes,N,gen,0.5\n',
    "lemma;pos;nom.sg;gen.sg;gen.pl\nriba;noun;riba;ribe;rib / riba\nhiša;noun;hiša;hiše;-\n",
    "čaša\tčáša\tN;NOM;SG\nčaša\tčáše\tN;GEN;SG\n",
]
CONLLU = (
    "# newdoc\n# text = Da.\n1-2\tDa.\t_\t_\t_\t_\t_\t_\t_\t_\n"
    "1\tDa\tda\tPART\tQr\t_\t0\troot\t_\tSpaceAfter=No\n2\t.\t.\tPUNCT\tZ\t_\t1\tpunct\t_\t_\n\n"
    "1\tNe\tne\tPART\tQz\t_\t0\troot\t_\t_\n"
)
CORPORA = [
    f"{CONLLU}\n" * 4,
    "Dr. Kos iz <b>HDZ-a</b> &#269;ita.\nwww.a.hr 20-ak Људи\n",
    '<doc url="a.hr" lang="hr">\n<p>\n<s>\nDr\tY\n<g/>\n.\tZ\n<name>\nKos\tN\n</name>\n</s>\n',
    '<doc lang="hr">\n<p lang="sr">\nKos čita.\n</p>\n</doc>\n',
    '{"text": "Kos čita", "url": "a.hr", "lang": ["hr"]}\n{"text": "a\\nb", "meta": {"url": 1}}\n',
    '<TEI xml:lang="hr"><p>K<hi>o</hi>s<note>a</note> <w join="right">či</w>ta<lb/></p></TEI>',
    "<html><body><p>Kos<br>čita<script>a</script></p>",
    "WARC/1.0\r\nWARC-Type: conversion\r\nContent-Length: 5\r\n\r\nKos i\r\n\r\n",
    "word;rank;count\nje;1;1.200\nkuća;2;30\nTotal;3;1230\n",
    "   12 je\n    3 kuća\n",
    "1\tKos čita.\n2\tAna piše.\n",
    'id,lang,text\n1,hr,"Kos, kos čita"\n2,sr,Ana piše\n',
]
SEGMENTATIONS = [
    "učitelj\tuč:ROOT/i:SUFF/telj:SUFF/0:END\ne-pošta\te:ROOT/-:HYPH/pošt:ROOT/a:END\n",
    "word\tmorphs\nvozit\tvoz @@i @@t\n",
    "pisatelj;noun;pis-a-telj-0;pisa-telj;pisati\nhiša;noun;hiš-a;-;hiša\n",
    '{"form": "hiša", "morphs": ["hiš", "a"], "types": ["ROOT", "END"], "simplexes": ["a"]}\n',
]
LANGUAGE = """like = "sr"\nalphabet = "ač"\nyat = [["e", "ije"]]\nmultext_east = "hbs"
diacritics = { "č" = ["c"] }\ntransliteration = { "љ" = "lj" }\n"""
MAPPING = """rules = [{ tags = ["n.*"], lemmas = "ku*", msd = "Nc*", lemma = "{Ncfsn}" },
{ skip = "x", also = true }]\nuniversal = [{ msd = "N*", upos = "X", feats = "A=b" }]\n"""


def saved(text, name="given"):
    Path(name).write_bytes(text.encode())
    return Path(name)


def dix_laws(text):
    """Nothing changes unless asked, and an addition adds its own lines and no others."""
    dictionary = dix.parse(text.encode())
    dix.expander_faults(dictionary)
    splice = dix.Splice(dictionary)
    assert splice.content() == text.encode()
    splice.add([dix.Entry((dix.Pair("novo", "novo"),))], next(iter(dictionary.entries), None))
    after = dix.expand(dix.parse(splice.content()))
    assert sorted(after) == sorted([*dix.expand(dictionary), "novo:novo"])
    lexicon_laws(text)


def lexicon_laws(text):
    """Every row can be looked up, and a file from Windows gives the same rows."""

    def rows(content):
        source = read_source(saved(content), Language("xx"))
        lexicon = Lexicon([each for each in source.lexemes if not each.exclusion], source.paradigms)
        found = [row for lexeme in lexicon.lexemes for row in lexicon.inflect(lexeme)]
        for row in found:
            if row.form and row.analysable and unicodedata.is_normalized("NFC", row.form):
                assert row.tag in {each.tag for each in lexicon.analyze(row.form)}
        return found

    clean = rows(text)
    if not {"\r", "\ufeff"} & set(text):
        assert rows("\ufeff" + text.replace("\n", "\r\n")) == clean


def corpus_laws(text):
    """Only words are counted, and where the blocks end makes no difference."""

    def counts():
        return count_words([saved(text)])["form", "count"].rows()

    whole = counts()
    assert all(form[0].isalpha() and count > 0 for form, count in whole)
    if "<" in text and format_of(streams.Stream("", BytesIO(text.encode()), Options())) == "text":
        return  # A plain line that is longer than a block may be cut within a tag.
    # A real block holds any sentence.
    with mock.patch.object(streams, "BLOCK_BYTES", 500 if "\t_\t" in text else 150):
        assert counts() == whole


def conllu_laws(text):
    sentences = list(read_conllu(saved(text)))
    again = parse_conllu("".join(map(str, sentences)).split("\n"))
    assert [each.lines for each in again] == [each.lines for each in sentences]


def segmentation_laws(text):
    read = read_segmentations(saved(text))
    found = [each if each.typed else each.untyped() for each in read]
    assert read_segmentations(saved("".join(format_lines(found, Notation.JSONL)))) == found


def language_laws(text):
    language = find_language(str(saved(text, "xx.toml")))
    assert language_from_setting(language_setting(language)) == language
    assert Diacritics(language).strip(language.in_script_of(["љ"]).spell("Љx"))


def mapping_laws(text):
    tagset = find_tagset("apertium", find_language("hr"), saved(text))
    for reading in tagset.readings("kuća", "<n><f><sg><nom>"):
        assert reading.tag in tagset.msds.valid
        assert tagset.universal(reading).upos


FAMILIES = {
    "dix": (dix_laws, [DIX]),
    "XML lexicons": (lexicon_laws, [SLOLEKS, LMF]),
    "tables": (lexicon_laws, TABLES),
    "corpora": (corpus_laws, CORPORA),
    "CoNLL-U": (conllu_laws, [CONLLU]),
    "segmentations": (segmentation_laws, SEGMENTATIONS),
    "languages": (language_laws, [LANGUAGE]),
    "mappings": (mapping_laws, [MAPPING]),
}


def mutated(sample, chance):
    """The sample with a few stretches replaced by other stretches of it, or by odd pieces."""
    pieces = [each[0] for each in re.finditer(chance.choice(PIECES), sample, re.DOTALL)]
    for _ in range(chance.choice([1, 1, 2, 3])):
        target, source = (chance.randint(0, len(pieces)) for _ in range(2))
        stretch = pieces[source : source + chance.choice([1, 1, 1, 2, 5])]
        new = chance.choice([stretch, [chance.choice(ODD_PIECES)]])
        pieces[target : target + chance.choice([0, 0, 1, 1, 3])] = new
    return "".join(pieces)


@pytest.mark.parametrize("family", FAMILIES)
def test_the_laws_hold_for_the_samples(family):
    laws, samples = FAMILIES[family]
    for sample in samples:
        laws(sample)


@pytest.mark.parametrize("family", FAMILIES)
@settings(suppress_health_check=[HealthCheck.too_slow])
@given(chance=st.randoms(use_true_random=True))
def test_the_laws_hold_for_whatever_is_not_refused(family, chance):
    laws, samples = FAMILIES[family]
    with suppress(LexforgeError, CorpusError, dix.DixError):
        laws(mutated(chance.choice(samples), chance))
