import numpy as np
import pytest

from dimmi.analytics.fleet.spaces import space_of


def at(*degrees):
    return np.array([(np.cos(angle), np.sin(angle)) for angle in np.radians(degrees)], np.float32)


def test_distances_within_and_between_domains_leave_out_bots_with_none():
    space = space_of("content", "abcd", at(0, 60, 180, 1), {"a": "bank", "b": "bank", "c": "it"})
    apart = space.domains
    assert (apart.within, apart.between) == pytest.approx((0.5, (2 + 1.5) / 2))
    assert (apart.same, apart.of) == (2, 2)


def test_one_domain_alone_has_nothing_to_compare():
    assert space_of("content", "ab", at(0, 90), {"a": "bank", "b": "bank"}).domains is None


def test_clusters_are_numbered_from_the_largest():
    assert space_of("content", "abcdefg", at(120, 125, 0, 5, 10, 240, 245), {}).clusters == (
        2,
        2,
        1,
        1,
        1,
        3,
        3,
    )


def test_bots_that_are_all_alike_are_one_cluster():
    assert space_of("content", "abcd", at(0, 0, 0, 0), {}).clusters == (1, 1, 1, 1)
