import gzip
import json
import random
from collections import Counter
from itertools import chain, permutations

import numpy as np
import pytest

from dimmi import DimmiError
from dimmi.nlu.vectors import corpus
from dimmi.nlu.vectors.analogies import Score, read_analogies, score_analogies
from dimmi.nlu.vectors.text_file import read_vectors
from dimmi.nlu.vectors.training import train_vectors

PAIRS = [("king", "queen"), ("uncle", "aunt"), ("actor", "actress"), ("boy", "girl"), ("lion", "lioness")]


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        data = content.encode() if isinstance(content, str) else content
        (tmp_path / name).write_bytes(gzip.compress(data) if name.endswith(".gz") else data)
        return tmp_path / name

    return write


def pairs_in(path, **options):
    found = corpus.count_pairs([path], **{"window": 2, "min_count": 1, "vocabulary": 100} | options)
    return {(found.words[a], found.words[b]): count for (a, b), count in found.counts.todok().items()}


def test_the_command_learns_analogies_that_a_corpus_holds(dimmi_cli, write, tmp_path):
    # Every word meets every context, and those of its own sex and topic far more often.
    sexes = ["he", "his", "him"], ["she", "her", "hers"]
    topics = [[letter * length for length in (2, 3, 4)] for letter in "abcde"]
    lines = [
        f"{word} {context}"
        for pair, topic in zip(PAIRS, topics, strict=True)
        for word, sex in zip(pair, sexes, strict=True)
        for context in chain(*sexes, *topics, (sex + topic) * 30)
    ]
    text = write("corpus.txt.gz", "\n".join(lines * 10))
    asked = [f"{a.title()} {b} {c} {d} " for (a, b), (c, d) in permutations(PAIRS, 2)]
    test = write("test.txt", "\n".join([": family", *asked, ": capitals", "Athens Greece Rome Italy"]))
    output = tmp_path / "vectors.txt"
    trained = dimmi_cli(
        "vectors", text, "-o", output, "--size", 10, "--window", 1, "--analogies", test, "--json"
    )
    result = json.loads(trained.stdout)
    assert (result["words"], result["size"]) == (31, 10)
    assert result["analogies"]["sections"]["family"]["accuracy"] == 1
    assert result["analogies"]["sections"]["capitals"]["accuracy"] is None
    assert result["analogies"]["coverage"] == pytest.approx(20 / 21)
    scored = dimmi_cli("vectors", output, "--analogies", test).stdout
    assert scored.splitlines()[-1].split() == ["21", "95.2%", "100.0%", "95.2%", "all"]


def test_the_command_says_what_it_needs(dimmi_cli, write):
    assert "Add -o FILE" in dimmi_cli("vectors", write("corpus.txt", "a b"), code=2).stderr


def test_words_are_dimmis_own_and_nearer_ones_count_for_more(write):
    forward = {("l", "'"): 1, ("'", "eta"): 1, ("l", "eta"): 0.5, ("eta", "!"): 1}
    assert pairs_in(write("c.txt", "L’età\nETÀ! ´\n")) == forward | {
        (b, a): n for (a, b), n in forward.items()
    }


def test_a_rare_word_leaves_no_gap(write):
    assert pairs_in(write("c.txt", "a rare b\na b"), min_count=2) == {("a", "b"): 2, ("b", "a"): 2}


def test_counting_in_chunks_loses_no_pair(write, monkeypatch):
    monkeypatch.setattr(corpus, "CHUNK", 7)
    chance, expected = random.Random(0), Counter()
    lines = [chance.choices("abcdefgh", k=chance.randrange(20)) for _ in range(40)]
    for line in lines:
        for i, j in permutations(range(len(line)), 2):
            if abs(i - j) <= 9:
                expected[line[i], line[j]] += 1 / abs(i - j)
    assert pairs_in(write("c.txt", "\n".join(map(" ".join, lines))), window=9) == pytest.approx(
        expected, 1e-4
    )


def test_vectors_read_back_as_written_and_are_the_same_each_time(write, tmp_path):
    text, output = write("c.txt", "the cat sat on the 100% mat\n" * 5 + "alone\n" * 5), tmp_path / "v.txt.gz"
    first, second = (train_vectors([text], output, size=4) for _ in range(2))
    read = read_vectors(output)
    assert read.words == first.words
    assert read.words[0] == "the"
    assert np.array_equal(first.vectors, second.vectors)
    assert read.vectors == pytest.approx(first.vectors, abs=1e-5)


@pytest.mark.parametrize("content", ["", "one", "every word here is rare"])
def test_too_small_a_corpus_writes_nothing(write, tmp_path, content):
    with pytest.raises(DimmiError, match="Use more text, or a lower --min-count"):
        train_vectors([write("c.txt", content)], tmp_path / "v.txt")
    assert [path.name for path in tmp_path.iterdir()] == ["c.txt"]


@pytest.mark.parametrize("target", ["c.txt", "notes.txt"])
def test_vectors_replace_neither_their_corpus_nor_other_text(write, tmp_path, target):
    contents = {"c.txt": "a 1 2\n" * 9, "notes.txt": "Chapter 1\nIt was late."}
    text, _ = (write(*each) for each in contents.items())
    with pytest.raises(DimmiError, match="would be lost"):
        train_vectors([text], tmp_path / target)
    assert (tmp_path / target).read_text() == contents[target]


@pytest.mark.parametrize(
    "content",
    [
        "Città 1 2\n3 0.5 -4e-1\n",
        "2 2\r\ncittà 1 2 \r\n3 0.5 -0.4 \r\n\r\n",
        "città\t1\t2\nCITTA 7 7\n. . . 8 8\n3 0.5 -0.4",
    ],
)
def test_glove_and_word2vec_files_are_read_alike(write, content):
    read = read_vectors(write("v.txt", content))
    assert read.words == ["citta", "3"]
    assert read.vectors == pytest.approx(np.array([[1, 2], [0.5, -0.4]]))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("v.txt", "a 1 2\nb 1\n", "v.txt:2: this line is not a word and 2 numbers"),
        ("v.txt", "a 1 2\nb 0.1 0.2 0.3\n", "v.txt:2: this line is not a word and 2 numbers"),
        ("v.txt", "a 1 2\nb 1 nan\n", "v.txt:2"),
        ("v.txt", "a 1 2\nb 1 1e99\n", "v.txt:2"),
        ("v.txt", "word\n", "v.txt:1"),
        ("v.txt", "", "no vectors"),
        ("v.bin", b"1 2\na \xff\xfe", "not a text file"),
    ],
)
def test_a_broken_file_of_vectors_is_named_with_its_line(write, name, content, message):
    with pytest.raises(DimmiError, match=message):
        read_vectors(write(name, content))


def test_an_analogy_is_never_answered_with_its_own_words(write):
    vectors = read_vectors(write("v.txt", "man 1 0 0\nwoman 1 .1 0\nking 0 0 1\nqueen 0 .9 1\npear 0 -1 0"))
    questions = read_analogies(
        write("q.txt", "man woman king queen\nman woman king pear\nman woman king ace")
    )
    assert score_analogies(vectors, questions).total == Score(questions=3, covered=2, right=1)


def test_a_broken_analogy_is_named_with_its_line(write):
    with pytest.raises(DimmiError, match=r"q\.txt:2: this line has 3 words"):
        read_analogies(write("q.txt", ": family\nman woman king\n"))


def test_the_italian_test_is_read_whole(data):
    sections = read_analogies(data / "embeddings" / "questions-words-ITA.txt")
    assert (len(sections), sum(map(len, sections.values()))) == (19, 19_791)
