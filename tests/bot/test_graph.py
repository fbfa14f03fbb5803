"""Section 2 of Herzig et al. 2019, on the bot of its Figure 1."""

import re
from pathlib import Path

import pytest

import dimmi

FIGURE_1 = Path(__file__).with_name("figure_1")
TOP = ["make_a_payment", "account_operation", "store_information", "technical_problem", "goodbye"]


@pytest.fixture(scope="module")
def graph():
    return dimmi.read_bot(FIGURE_1).graph


def test_depth_and_widths_are_the_papers(graph):
    assert graph.depth == 5
    assert graph.widths[:2] == (6, 3)
    assert graph.vertices["headset_problem"].depth == 2


def test_coordinates_are_the_papers(graph):
    names = ["technical_problem", "headset_problem", "hd_problem", "wireless_model"]
    assert [graph.vertices[name].coordinate for name in names] == [(4,), (4, 1), (4, 2), (4, 1, 2)]


@pytest.mark.parametrize(
    ("previous", "fired", "path"),
    [
        ([], ["technical_problem", "headset_problem"], [*TOP[:4], "headset_problem"]),
        (["headset_problem"], ["wireless_model"], ["wired_model", "wireless_model"]),
        (["wireless_model"], ["to_echo_test", "echo_test"], ["charge_headset", "to_echo_test", "echo_test"]),
        (["echo_test"], ["anything_else"], ["echo_failed", *TOP, "anything_else"]),
        (["anything_else"], ["store_information"], TOP[:3]),
        (["removed"], ["removed", "make_a_payment"], TOP[:1]),
    ],
    ids=["from the root", "positive edge", "jump", "back to the root", "after a sink", "unknown names"],
)
def test_a_path_holds_the_nodes_that_refused(graph, previous, fired, path):
    assert [vertex.name for vertex in graph.path(fired, previous)] == path


def test_a_form_that_takes_an_answer_tries_no_sibling(write_bot):
    graph = dimmi.read_bot(write_bot("dialog: [{name: a}, {name: form, ask: {size: Size}}]")).graph
    assert [vertex.name for vertex in graph.path(["form"], ["form"])] == ["form"]
    assert [vertex.name for vertex in graph.path(["a", "form"], ["form"])] == ["a", "form"]


def test_the_conversation_of_figure_2_takes_the_papers_way(data):
    paper = (data.parent / "papers" / "bot2vec.txt").read_text(encoding="utf-8")
    with dimmi.Runtime([FIGURE_1]) as runtime:
        turns = [
            runtime.send("figure_1", dimmi.Message(conversation="c", text=text)).turn
            for text in re.findall(r"Customer: \*(.*)\*", paper)
        ]
    assert [turn.nodes for turn in turns] == [
        ("technical_problem", "headset_problem"),
        ("wireless_model",),
        ("to_echo_test", "echo_test"),
        ("anything_else",),
        ("store_information",),
    ]
    assert [turn.outcome for turn in turns] == ["answered"] * 3 + ["fallback", "answered"]
    assert [reply.text for reply in turns[0].replies] == ["Hello, this is Eva.", "Which model?"]
