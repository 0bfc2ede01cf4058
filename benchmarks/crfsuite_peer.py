"""python-crfsuite as a command, with the features of Ljubešić et al. 2016 and the store's lexicon.

python -m benchmarks.crfsuite_peer train STORE MODEL FILE PASSES
python -m benchmarks.crfsuite_peer tag STORE MODEL FILE
"""

import sys
from pathlib import Path

import pycrfsuite

from lexforge.files.conllu import read_conllu
from lexforge.project import Project
from lexforge.tagging.features import shape_of
from lexforge.tagging.lookup import LexiconLookup


def described(path, store):
    """Each sentence with the features of its words."""
    sentences = list(read_conllu(Path(path)))
    project = Project(store)
    forms = {word.form for sentence in sentences for word in sentence.words}
    listings = LexiconLookup(project, project.language, lenient=False).tags_of(forms)
    for sentence in sentences:
        yield sentence, list(features([word.form for word in sentence.words], listings))


def features(forms, listings):
    lower = [form.lower() for form in forms]
    for n, form in enumerate(forms):
        found = [f"shape={shape_of(form)}{n == 0}", f"listed={bool(listings[form].msds)}"]
        found += [f"suffix{length}={lower[n][-length:]}" for length in range(1, 5)]
        for other in range(max(0, n - 3), min(len(forms), n + 4)):
            found.append(f"w{other - n}={lower[other]}")
            if abs(other - n) <= 2:
                found += [f"m{other - n}={msd}" for msd in listings[forms[other]].msds]
        yield found


def train(store, model, path, passes):
    trainer = pycrfsuite.Trainer("pa", {"max_iterations": int(passes)}, verbose=False)
    for sentence, items in described(path, store):
        trainer.append(items, [word.xpos for word in sentence.words])
    trainer.train(model)


def tag(store, model, path):
    tagger = pycrfsuite.Tagger()
    tagger.open(model)
    for sentence, items in described(path, store):
        for word, msd in zip(sentence.words, tagger.tag(items), strict=True):
            word.xpos = msd
        sys.stdout.write(str(sentence))


if __name__ == "__main__":
    {"train": train, "tag": tag}[sys.argv[1]](*sys.argv[2:])
