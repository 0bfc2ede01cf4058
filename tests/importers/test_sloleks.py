import zipfile

import pytest

from lexforge.errors import LexforgeError


def entry(lemma, gender="m", id_="LE_1"):
    return f"""<entry><head><status>MANUAL</status><headword><lemma>{lemma}</lemma></headword>
    <lexicalUnit sloleksId="{id_}" sloleksKey="S_{lemma}" type="single"><lexeme>{lemma}</lexeme>
    </lexicalUnit><grammar><category>noun</category></grammar>
    <measureList><measure type="frequency" source="Korpus">12</measure></measureList>
    <relatedEntryList><relatedEntry origin="LE_9">{lemma}ov</relatedEntry></relatedEntryList>
    </head><body><wordFormList>
    <wordForm><msd language="en">Nc{gender}sn</msd><msd language="sl">So{gender}ei</msd>
      <formRepresentations><orthographyList><orthography morphologyPatterns="Sm1.1.o">
      <form>{lemma}</form><measureList><measure type="frequency">7</measure></measureList>
      </orthography></orthographyList></formRepresentations></wordForm>
    <wordForm><msd language="sl">So{gender}er</msd><formRepresentations><orthographyList>
      <orthography norm="variant"><form>{lemma}a</form></orthography>
      <orthography norm="non-standard"><form>{lemma}ja</form></orthography></orthographyList>
      <accentuationList type="dynamic"><accentuation><form>{lemma}á</form></accentuation>
      <accentuation/></accentuationList>
      <accentuationList type="tonemic"><accentuation><form>{lemma}ȃ</form></accentuation>
      </accentuationList><pronunciationList><pronunciation><form script="IPA">ˈa</form>
      <form script="SAMPA">"a</form></pronunciation></pronunciationList>
    </formRepresentations></wordForm></wordFormList></body></entry>"""


def lexicon(*entries):
    return f"<lexicon>{''.join(entries)}</lexicon>"


def test_everything_that_an_entry_says_is_kept(stored):
    assert stored.put(lexicon(entry("most")), "anything.dat").source.tagset == "msd-sl"
    assert stored.rows(generable=True) == [("most", "most", "Somei"), ("mosta", "most", "Somer")]
    assert stored.rows(generable=False) == [("mostja", "most", "Somer")]
    (details,) = stored.details("most")
    assert details.lexeme == {
        "status": "MANUAL",
        "id": "LE_1",
        "key": "S_most",
        "category": "noun",
        "frequency": 12,
        "counted in": "Korpus",
        "related": ["mostov (LE_9)"],
    }
    assert details.of_row("most", "Somei") == {"pattern": "Sm1.1.o", "frequency": 7}
    assert details.of_row("mostja", "Somer") == {
        "norm": "non-standard",
        "accents": ["mostá"],
        "tonemic accents": ["mostȃ"],
        "IPA": ["ˈa"],
        "SAMPA": ['"a'],
    }


def test_entries_with_the_same_id_stay_apart(stored):
    stored.put(lexicon(entry("klop"), entry("klop", "z"), entry("klop")))
    assert stored.lemmas() == ["klop"] * 3


@pytest.mark.parametrize("packed", [True, False])
def test_a_release_is_read_from_its_zip_or_folder(stored, tmp_path, packed):
    with zipfile.ZipFile(release := tmp_path / "release.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("s/sloleks_3.1_1.xml", lexicon(entry("most")))
        archive.writestr("s/sloleks_3.1_spoken.xml", lexicon(entry("list")).encode("utf-16"))
        archive.writestr("s/schema.xsd", "<schema/>")
        archive.writestr("s/metadata.xml", '<?xml version="1.0"?><record/>')
        archive.writestr("s/notes.txt", "About this release.")
    if not packed:
        with zipfile.ZipFile(release) as archive:
            archive.extractall(release := tmp_path / "release")
    assert len(stored.take(release)) == 1
    assert stored.lemmas() == ["list", "most"]


def test_incomplete_entries_and_forms_are_counted(stored):
    no_form = entry("list").replace("<form>lista</form>", "")
    source = stored.put(lexicon(entry(""), "<entry/>", no_form)).source
    assert source.skipped == {
        "entries without a lemma or without word forms": 2,
        "word forms without a usable spelling or MSD": 1,
    }
    assert [row[0] for row in stored.rows()] == ["list", "listja"]


def test_a_file_cut_short_names_its_line_and_leaves_no_store(stored):
    with pytest.raises(LexforgeError, match=r"part.xml:\d+: .*cut short"):
        stored.put(lexicon(entry("most"), entry("list"))[:-200], "part.xml")
    assert not stored.location.exists()


def test_external_entities_are_not_read(stored, tmp_path):
    (tmp_path / "other.txt").write_text("tajno")
    doctype = f'<!DOCTYPE lexicon [<!ENTITY x SYSTEM "{(tmp_path / "other.txt").as_uri()}">]>'
    with pytest.raises(LexforgeError, match="cannot read the XML"):
        stored.put(doctype + lexicon(entry("&x;")))


def test_lmf(stored):
    stored.put(
        """<?xml version="1.0"?><LexicalResource><Lexicon><feat att="jezik" val="slv"/>
        <LexicalEntry id="LE_2"><feat att="ključ" val="S_Joe"/>
        <Lemma><feat att="zapis_oblike" val="Joe"/></Lemma>
        <WordForm><feat att="msd" val="Slmer"/><feat att="sklon" val="rodilnik"/>
          <FormRepresentation><feat att="zapis_oblike" val="Joeja"/><feat att="pogostnost" val="4"/>
          <feat att="IPA_1" val="a"/><feat att="IPA_2" val="b"/></FormRepresentation>
          <FormRepresentation><feat att="zapis_oblike" val="Joea"/>
          <feat att="norma" val="nestandardno"/></FormRepresentation></WordForm>
        <RelatedForm><feat att="idref" val="LE_3"/><feat att="lema" val="Joejev"/></RelatedForm>
        </LexicalEntry></Lexicon></LexicalResource>"""
    )
    assert stored.rows(generable=True) == [("Joeja", "Joe", "Slmer")]
    assert stored.rows(generable=False) == [("Joea", "Joe", "Slmer")]
    (details,) = stored.details("Joe")
    assert details.lexeme == {"id": "LE_2", "key": "S_Joe", "related": ["Joejev (LE_3)"]}
    assert details.of_row("Joeja", "Slmer") == {"frequency": 4, "IPA": ["a", "b"]}


def test_a_sheet_with_english_msds_joins_sloleks_and_shares_its_paradigms(stored):
    stored.put(lexicon(entry("most")), "sloleks.xml")
    report = stored.put("form,lemma,tag,freq\nlist,list,Ncmsn,3\nlista,list,Ncmsg,1\n", "mine.csv")
    assert not report.source.paradigms
    assert ("lista", "list", "Somer") in stored.rows()
    assert stored.lexicon().lookup("list")[0].word_class == "S"
    assert stored.details("list")[0].of_row("list", "Somei") == {"frequency": 3}


def test_bare_triples_do_not_push_out_what_sloleks_says(stored):
    stored.put(lexicon(entry("most")), "sloleks.xml")
    report = stored.put(
        "most\tmost\tNcmsn\nmosta\tmost\tNcmsg\nmostja\tmost\tNcmsg\n", "triples.tsv"
    )
    assert (report.replaced, len(report.changes.already_known)) == (None, 1)
    assert [each.lexeme["id"] for each in stored.details("most")] == ["LE_1"]


def test_new_counts_alone_are_reported(stored):
    stored.put(lexicon(entry("most"), entry("list")), "3.0.xml")
    changes = stored.put(
        lexicon(entry("most").replace(">12<", ">13<"), entry("list")), "3.1.xml"
    ).changes
    assert (changes.changed_details, changes.added, changes.changed) == (1, [], [])
    assert stored.details("most")[0].lexeme["frequency"] == 13


def test_a_non_standard_lemma_has_no_standard_form(stored):
    stored.put(lexicon(entry("most").replace("<lemma>", '<lemma norm="non-standard">')))
    assert stored.rows(generable=True) == []
    assert len(stored.rows(generable=False)) == 3
