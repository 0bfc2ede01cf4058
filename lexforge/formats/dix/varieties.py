"""Which variety of a dictionary a language means."""

from collections.abc import Mapping
from dataclasses import replace
from shlex import quote

from apertium_dix import Dictionary, Profile, reader
from apertium_dix.document import Document
from apertium_dix.profile import GROUP_ATTRIBUTES
from lexforge.errors import LexforgeError, did_you_mean
from lexforge.languages import Language


def in_variety(language: Language, choices: Mapping[str, str]) -> Language:
    """The language with other values for some keys of its build profile."""
    chosen = {**language.dix, **choices}
    return replace(language, dix={key: value for key, value in chosen.items() if value})


def parse_dictionary(name: str, content: bytes, language: Language) -> Dictionary:
    """Read a dictionary as this language sees it."""
    return reader.read(Document(content, name), profile_of(language))


def profile_of(language: Language) -> Profile:
    """The build profile, in which `alt` defaults to the language's code."""
    for key, value in language.dix.items():
        if key not in Profile._fields or not isinstance(value, str):
            raise LexforgeError(
                f"The language {language.code} has dix.{key} = {value!r}. Give text for any of: "
                f"{', '.join(Profile._fields)}.{did_you_mean(key, Profile._fields)}"
            )
    profile = Profile(**language.dix)
    return profile._replace(alt=profile.alt or language.code)


def check_variety(dictionary: Dictionary, language: Language) -> list[str]:
    """Say which varieties are on offer, and refuse a choice of none: half the words would be lost.

    Entries of unchosen varieties are only warned of, since lt-comp too builds without them.
    """
    name, root = dictionary.document.name, dictionary.document.root
    warnings = []
    groups = list(root.iter("group"))
    for key in Profile._fields:
        chosen, given = getattr(dictionary.profile, key), key in language.dix
        in_groups = {x for group in groups for x in group.get(key, "").split()}
        in_groups = in_groups if key in GROUP_ATTRIBUTES else set()
        in_entries = {x for its, each in dictionary.varieties if its == key for x in each.split()}
        offered = sorted({*in_groups, *in_entries})
        if not offered or (key in ("v", "lang") and not given):
            continue
        others = " or ".join(f"--{key} {quote(x)}" for x in offered if x != chosen)
        if chosen in offered:
            if others and not given:
                warnings.append(f"Took the variety {key} = {chosen}. For another, give {others}.")
            continue
        problem = (
            f"{name} has the varieties {key} = {', '.join(offered)}, and "
            + (f"{chosen} is none of them" if given else "none of them is chosen")
            + f". Give {others}."
        )
        # One variety may be the unmarked one, as Croatian is where words are marked lang="sr".
        if (len(offered) > 1 and key != "lang") if given else in_groups:
            raise LexforgeError(problem)
        if in_groups or not given:
            warnings.append(problem)
    return warnings
