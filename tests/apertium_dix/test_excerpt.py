from hypothesis import given
from hypothesis import strategies as st

from apertium_dix import Profile, Splice, parse, reader
from apertium_dix.excerpt import Outline

LABELS = ["a", "b", "č", "d e"]
label = st.sampled_from(LABELS)
entry = st.one_of(
    label.map(lambda x: f'<e lm="{x}"><i>{x}</i><par n="N"/></e>'),
    label.map(lambda x: f"<e lm='{x}'><i>x<group alt='no'>y</group></i><par n='P' prm='{x}'/></e>"),
    st.sampled_from(
        ["<e><i>x</i></e>", '<e lm="a"/>', '<e lm="b" alt="no"><par n="undefined"/></e>']
    ),
)
layout = st.sampled_from(
    ["\n", "\r\n  ", "<!-- <e> </section> -->", '</section><section id="more" type="standard">']
)
group = st.lists(entry, max_size=3).map(lambda x: f'<group alt="yes">{"".join(x)}</group>')


@given(st.lists(st.one_of(entry, entry, layout, group), max_size=25), label)
def test_an_edit_to_an_excerpt_is_that_edit_to_the_whole(dix, parts, wanted):
    content = dix("".join(parts), '<pardef n="P"><e><i><prm/></i></e></pardef>')
    whole = parse(content, Profile(alt="yes"))
    outline = Outline.from_json(Outline.of(whole).to_json())
    excerpt = reader.read(outline.excerpt(content, "x", [wanted]), whole.profile)

    def edited(dictionary):
        splice = Splice(dictionary)
        for each in dictionary.entries:
            if each.label == wanted:
                splice.add([each._replace(label="new")], after=each)
                splice.remove(each)
        return splice.content()

    assert edited(excerpt) == edited(whole)
    assert excerpt.paradigms.keys() == whole.paradigms.keys()


def test_only_the_paradigms_that_are_used_or_wanted_are_read(dix):
    inner = {"A": "<i>a</i>", "B": '<par n="A"/>', "C": "<i>c</i>", "D": '<par n="C"/>'}
    pardefs = "".join(f'<pardef n="{name}"><e>{x}</e></pardef>' for name, x in inner.items())
    document = parse(dix('<e><i>x</i><par n="B"/></e>', pardefs)).document
    paradigms = reader.read(document, Profile(), wanted=["C"]).paradigms
    assert [name for name in inner if paradigms[name].entries] == ["A", "B", "C"]


def test_an_excerpt_has_little_but_the_neighbours(dix):
    content = dix("".join(f'<e lm="{x}"><i>{x}</i><par n="N"/></e>' for x in "hcaegkm"))
    outline = Outline.of(parse(content))
    excerpt = outline.excerpt(content, "x", outline.neighbours([("D", "N"), ("z", "other")]))
    assert excerpt.root.xpath("//section/e/@lm") == ["c", "a", "m"]
