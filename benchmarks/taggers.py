"""Accuracy and speed of the taggers, beside python-crfsuite and UDPipe 1.

    python -m benchmarks.taggers FOLDER accuracy [RUN...]
    python -m benchmarks.taggers FOLDER compare sl|sk
    python -m benchmarks.taggers FOLDER raw_text fr|pl|uk
    python -m benchmarks.taggers FOLDER no_treebank hr|fr|pl
    python -m benchmarks.taggers FOLDER speed crf|neural|neural-sl [TOKENS [WAY...]]

Stores, models and inputs are kept in FOLDER and reused. Every process has one thread, except in
the ways `cores` (the default threads) and `raw` (those, from untokenised text). The other two
ways are `single` and `peer`.
"""

import os
import subprocess
import sys
from dataclasses import replace
from itertools import chain
from operator import attrgetter
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from benchmarks.timing import LEXFORGE, SHARED, measure
from lexforge.files.conllu import Sentence, Word, read_conllu
from lexforge.files.opening import read_lines
from lexforge.languages import find_language
from lexforge.languages.diacritics import Diacritics
from lexforge.project import Project
from lexforge.tagging import evaluate_tagger
from lexforge.tagging.tokenising import tokenise
from lexforge.tagsets import Readings

DATA = SHARED / "data"
LEXICONS = {
    "hr": ("apertium-hbs.metadix.xz", "hr"),
    "hr-2014": ("apertium-hbs-2014.metadix.xz", "hr"),
    "sl": ("apertium-slv.dix.xz", "sl"),
    "fr": ("apertium-fra.dix.xz", "fr"),
    "pl": ("apertium-pol.dix.xz", "pl"),
}
WITH_CORPUS = ("hr", "fr", "pl")  # none of their texts is in a treebank
TEXTS = {"hr": ("hplt2-web", "wikipedia-exams", "parlamint2016", "eltec"), "sl": ("hplt2-web",)}
ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "MKL_NUM_THREADS": "1"}
CRFSUITE = (sys.executable, "-m", "benchmarks.crfsuite_peer")
UDPIPE = (sys.executable, "-m", "benchmarks.udpipe_peer")


class Run(NamedTuple):
    lexicon: str | None = "hr"
    options: tuple[str | Path, ...] = ()
    train: str = "hr-train"
    dev: str | None = "hr-dev"
    tests: tuple[str, ...] = ("hr-test", "sr-test", "hr-nonstandard-test", "hr-test-stripped")
    teacher: str | None = None  # another run


def runs():
    mixed = ("--nonstandard", DATA / "tagged/hr-nonstandard-train.conllu.xz")
    found = {}
    neural = ("--kind", "neural")
    short = (*neural, "--passes", "5")
    for kind, chosen in (("crf", ()), ("neural", short)):
        found[kind] = Run(options=("--kind", kind))
        found[f"{kind}-no-lexicon"] = Run(None, chosen)
        found[f"{kind}-2014"] = Run("hr-2014", chosen)
        found[f"{kind}-nonstandard"] = Run(options=chosen + mixed)
        found[f"{kind}-sk"] = Run(None, ("--kind", kind), "sk-train", None, ("sk-test",))
    found["crf-taught"] = Run(options=("--passes", "4"), teacher="neural")
    found["transformer"] = Run(options=(*short, "--encoder", "FacebookAI/xlm-roberta-base"))
    found["crf-sl"] = Run("sl", (), "sl-train", "sl-dev", ("sl-test",))
    found["neural-sl"] = found["crf-sl"]._replace(options=(*neural, "--layers", "parse,srl"))
    found["names"] = Run(
        "hr",
        (*neural, "--layers", "ner", "--passes", "8"),
        "hr-train-most",
        "hr-train-rest",
        ("hr-dev",),
    )
    return found


RUNS = runs()


class Bench:
    def __init__(self, folder):
        self.folder = folder
        folder.mkdir(exist_ok=True)

    def treebank(self, name):
        """A shared treebank, or one that is derived from it: hr-test-stripped, hr-train-most."""
        if (shared := DATA / f"tagged/{name}.conllu.xz").exists():
            return shared
        source, _, change = name.rpartition("-")
        sentences = list(read_conllu(self.treebank(source)))
        if change == "stripped":
            strip = Diacritics(find_language("hr")).strip
            words = ([replace(w, form=strip(w.form)) for w in each.words] for each in sentences)
            sentences = map(Sentence, words)
        elif change == "bare":
            sentences = (Sentence([Word(w.id, w.form) for w in each.words]) for each in sentences)
        else:  # the rest is every tenth stretch of 25 sentences
            is_rest = change == "rest"
            sentences = (each for n, each in enumerate(sentences) if (n // 25 % 10 == 9) == is_rest)
        return self.written(f"{name}.conllu", sentences)

    def text(self, language, tokens):
        """Tokenised text that no model has seen, of about this many tokens. Web text is first."""
        path = self.folder / f"{language}-{tokens}.conllu"
        if not path.exists():
            files = (DATA / f"text/{language}-{name}.txt.xz" for name in TEXTS[language])
            sentences = tokenise(chain.from_iterable(map(read_lines, files)), find_language("hr"))
            self.written(path.name, first_tokens(sentences, tokens))
        return path

    def written(self, name, sentences):
        with (self.folder / name).open("w", encoding="utf-8") as stream:
            stream.writelines(map(str, sentences))
        return self.folder / name

    def raw(self, tokenised):
        """The paragraphs that a tokenised text was made from."""
        return self.written(
            f"{tokenised.stem}.txt",
            (
                ("\n" if each.comment("newpar id") else " ") + each.comment("text")
                for each in read_conllu(tokenised)
            ),
        )

    def store(self, lexicon):
        path = self.folder / f"{lexicon}.db"
        if not path.exists():
            name, language = LEXICONS[lexicon]
            source = DATA / "lexicons" / name
            measure([*LEXFORGE, "--store", path, "import", source, "--language", language])
            if lexicon in WITH_CORPUS:
                texts = sorted(DATA.glob(f"text/{language}-*.txt.xz"))
                measure([*LEXFORGE, "--store", path, "corpus", "add", *texts])
        return path

    def tagger(self, name, job):
        if lexicon := RUNS[name].lexicon:
            return [*LEXFORGE[:-1], "--store", self.store(lexicon), "tagger", job]
        return [*LEXFORGE[:-1], "tagger", job, "--no-lexicon"]

    def model(self, name):
        run = RUNS[name]
        dev = ("--dev", self.treebank(run.dev)) if run.dev else ()
        command = [*self.tagger(name, "train"), self.treebank(run.train), *dev, *run.options]
        command += ("--teacher", self.model(run.teacher)) if run.teacher else ()
        return self.trained(name, lambda path: [*command, "-o", path])

    def crfsuite(self, passes=10):
        store, treebank = self.store("hr"), self.treebank("hr-train")
        model = self.trained(
            f"crfsuite-{passes}",
            lambda path: [*CRFSUITE, "train", store, path, treebank, str(passes)],
        )
        return [*CRFSUITE, "tag", store, model]

    def udpipe(self, language, passes=10, parser_passes=0):
        treebank = self.treebank(f"{language}-train")
        model = self.trained(
            f"udpipe-{language}-{passes}-{parser_passes}",
            lambda path: [*UDPIPE, "train", treebank, path, str(passes), str(parser_passes)],
        )
        return [*UDPIPE, "parse" if parser_passes else "tag", model]

    def trained(self, name, command_for):
        path = self.folder / name
        if not path.exists():
            _, megabytes, seconds = measure(command_for(path))
            print(f"{name}: trained in {seconds:.0f} s of CPU, {megabytes:.0f} MB")
        return path

    def tagging(self, name):
        """The command that tags the file that is appended to it."""
        if name == "crfsuite":
            return self.crfsuite()
        if name.startswith("udpipe-"):
            return self.udpipe(name.removeprefix("udpipe-"))
        return [*self.tagger(name, "tag"), self.model(name)]

    def rival(self, name):
        """The peer that a run is timed against. Further passes would not make it faster."""
        if name == "crf":
            return self.crfsuite(passes=1)
        return self.udpipe("sl", 2, 1) if name == "neural-sl" else self.udpipe("hr", 3)

    def output(self, name, test):
        path = self.folder / test / f"{name}.conllu"
        path.parent.mkdir(exist_ok=True)
        measure([*self.tagging(name), self.treebank(f"{test}-bare")], path)
        return path

    def accuracy(self, *names):
        for name in names or ["crfsuite", *RUNS]:
            for test in RUNS.get(name, Run()).tests:
                scores = evaluate_tagger(self.treebank(test), self.output(name, test))
                overall = (f"{s.measure} {s.score:.2f}" for s in scores if s.section == "overall")
                print(f"{name} on {test}: {', '.join(overall)}", flush=True)

    def compare(self, language):
        test = f"{language}-test"
        outputs = [self.output(f"{kind}-{language}", test) for kind in ("crf", "neural", "udpipe")]
        plot = ("--plot", self.folder / f"{language}.png")
        command = [*LEXFORGE, "tagger", "compare", self.treebank(test), *outputs, *plot]
        subprocess.run(command, check=True)

    def raw_text(self, language):
        """Train on four fifths of a UD treebank's dev part, and tag the text of the rest."""
        sentences = list(read_conllu(self.treebank(f"{language}-dev")))
        border = len(sentences) * 4 // 5
        train = self.written(f"{language}-most.conllu", sentences[:border])
        gold = self.written(f"{language}-rest.conllu", sentences[border:])
        text = self.written("raw.txt", (f"{each.comment('text')} " for each in sentences[border:]))
        model, output = self.folder / f"crf-{language}", self.folder / "raw.conllu"
        measure([*LEXFORGE, "tagger", "train", train, "--no-lexicon", "-o", model])
        measure([*LEXFORGE, "tagger", "tag", model, text, "--no-lexicon"], output)
        overall = (each for each in evaluate_tagger(gold, output) if each.section == "overall")
        print(", ".join(f"{each.measure} {each.score:.2f}" for each in overall))

    def no_treebank(self, language):
        """Errors in percent, beside those of picking one of the lexicon's readings at random."""
        tagger = [*LEXFORGE, "--store", self.store(language), "tagger"]
        model = self.trained(f"silver-{language}", lambda path: [*tagger, "train", "-o", path])
        output = self.folder / "silver.conllu"
        measure([*tagger, "tag", model, self.treebank(f"{language}-dev-bare")], output)
        files = self.treebank(f"{language}-dev"), output
        gold, ours = ([word for each in read_conllu(x) for word in each.words] for x in files)
        with Project(self.store(language)) as project:
            readings = Readings(project)

        def at_random(word):
            """An unknown word is a noun, and its own lemma."""
            tags = [(x, *readings.tagset.universal(x)) for x in readings(word.form)]
            found = [Word("", "", x.lemma, upos, x.tag) for x, upos, _ in tags]
            return found or [Word("", "", word.form, "NOUN")]

        for name, answers in {"random": [*map(at_random, gold)], "ours": [*zip(ours)]}.items():
            for column in ("upos", "lemma", "xpos")[: 3 if language == "hr" else 2]:
                pairs = zip(gold, answers, strict=True)
                read = attrgetter(column)
                wrong = fmean(fmean(read(x) != read(word) for x in own) for word, own in pairs)
                print(f"{name}: {column} {100 * wrong:.2f}")

    def speed(self, name, tokens="160000", *ways):
        ours = [*self.tagging(name), "--layers", "tags,parse" if name == "neural-sl" else "tags"]
        text = self.text(RUNS[name].lexicon, int(tokens))
        with_all_cores = ["env", *(f"--unset={variable}" for variable in ONE_THREAD), *ours]
        commands = {
            "peer": lambda: [*self.rival(name), text],
            "single": lambda: [*ours, text],
            "cores": lambda: [*with_all_cores, text],
            "raw": lambda: [*with_all_cores, self.raw(text)],
        }
        for way in ways or commands:
            cost = measure(commands[way]())
            print(f"{name}, {way}: {cost}, {cost.processor_seconds:.2f} s of CPU", flush=True)


def first_tokens(sentences, tokens):
    for sentence in sentences:
        yield sentence
        if (tokens := tokens - len(sentence.words)) <= 0:
            return


if __name__ == "__main__":
    os.environ.update(ONE_THREAD)
    folder, job, *arguments = sys.argv[1:]
    getattr(Bench(Path(folder)), job)(*arguments)
