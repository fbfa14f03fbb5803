import polars as pl
import pytest

from dimmi.analytics.fleet.bins import bin_counts, bin_of, fit_bins
from dimmi.bot.graph import Graph, Vertex
from dimmi.logs.table import completed

# Figure 1 as far as the paper's text gives it: depth 5, and widths 6 and 3 at the first two levels.
FIGURE_1 = Graph(
    [
        Vertex("Make_a_payment", (1,)),
        Vertex("Account_operation", (2,)),
        Vertex("Store_information", (3,)),
        Vertex("Technical_problem", (4,), waits=False),
        Vertex("Headset_problem", (4, 1)),
        Vertex("Wired_model", (4, 1, 1)),
        Vertex("Wireless_model", (4, 1, 2)),
        Vertex("Charge_headset", (4, 1, 2, 1)),
        Vertex("Echo_test", (4, 1, 2, 1, 1)),
        Vertex("HD_problem", (4, 2)),
        Vertex("Battery_problem", (4, 3)),
        Vertex("Goodbye", (5,)),
        Vertex("Anything_Else", (6,), sink=True),
    ]
)
FIGURE_3 = (3, 2, 1)
HEADSET = ("Technical_problem", "Headset_problem")


def counters(*fired, conversations=None):
    """For each bin: success, failure, regular, uninvolved."""
    turns = pl.DataFrame({"bot": "eva", "conversation": conversations or "c", "nodes": map(list, fired)})
    counts = bin_counts(completed(turns), {("eva", None): FIGURE_1}, FIGURE_3)
    return counts[:].sum(axis=0).reshape(-1, 4).tolist()


def test_the_worked_example_of_section_3_3():
    assert counters(HEADSET) == [
        [1, 0, 2, 0],  # (1) and (2) refuse; (4, 1) succeeds
        [0, 0, 2, 1],  # (3) refuses and (4) passes on; (4, 2) is not tried
        [0, 0, 0, 3],  # (5), (6) and (4, 3)
        [0, 0, 0, 2],  # section 2 has levels 3 and 4: (4, 1, 1) and (4, 1, 2, 1)
        [0, 0, 0, 1],  # (4, 1, 2)
        [0, 0, 0, 1],  # section 3 has level 5
    ]


def test_a_turn_that_ends_in_the_sink_is_a_failure():
    assert counters(("Anything_Else",))[:3] == [[0, 0, 2, 1], [0, 0, 2, 1], [0, 1, 1, 1]]


def test_a_conversation_is_the_sum_of_its_turns():
    # The second turn begins below Headset_problem: (4, 1, 1) refuses and (4, 1, 2) succeeds.
    assert counters(HEADSET, ("Wireless_model",)) == [
        [1, 0, 2, 3],
        [0, 0, 2, 4],
        [0, 0, 0, 6],
        [0, 0, 1, 3],
        [1, 0, 0, 1],
        [0, 0, 0, 2],
    ]


def test_a_new_conversation_begins_at_the_root():
    # Within one conversation the second turn would first try the children of Headset_problem.
    assert counters(HEADSET, ("Goodbye",))[3] == [0, 0, 1, 3]
    assert counters(HEADSET, ("Goodbye",), conversations=["a", "b"])[3] == [0, 0, 0, 4]


def test_nodes_that_the_graph_lacks_count_for_nothing():
    assert counters(("Removed",), HEADSET, ()) == counters(HEADSET)


def test_a_node_on_a_boundary_falls_into_the_later_bin():
    # 1 / 49 * 49 is just under 1 in floating point.
    assert bin_of(Vertex("second", (2,)), widths=(49,), bins=(49,)) == 1


@pytest.mark.parametrize(("others", "bins"), [(0, (6, 3, 2, 1, 1)), (1, (4, 3, 2))])
def test_bins_follow_the_mean_depth_and_widths(others, bins):
    flat = Graph([Vertex("a", (1,)), Vertex("b", (2,))])
    assert fit_bins([FIGURE_1] + [flat] * others) == bins
