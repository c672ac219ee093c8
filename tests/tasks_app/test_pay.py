import hashlib
import hmac
from collections import Counter
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import chisquare

from tasks_app.paradigms.pay import Lots, share_of_fee
from tasks_app.paradigms.task import find_task

LOTTERY = find_task("lottery")
lots = st.builds(Lots, st.binary(min_size=32, max_size=32), st.integers(1, 3))
many_lots = [Lots(number.to_bytes(32), 1) for number in range(3000)]


def pay(answered, lots):
    (line,) = LOTTERY.pay(LOTTERY.settings(), answered, lots)
    return line


@given(st.decimals(0, 1000, places=2), st.integers(1, 9))
def test_fee_shares_add_up_and_differ_by_at_most_a_cent(fee, visits):
    shares = [share_of_fee(fee, visit, visits) for visit in range(1, visits + 1)]
    assert sum(shares) == fee
    assert max(shares) - min(shares) <= Decimal("0.01")


@given(lots)
def test_a_draw_can_be_audited_with_the_documented_formula(lots):
    digest = hmac.new(lots.secret, f"{lots.visit}:trial".encode(), hashlib.sha256).hexdigest()
    assert lots.pick("trial", range(340)) == int(digest, 16) % 340


def test_prices_are_uniform_on_the_grid_with_both_ends():
    counts = Counter(each.price(5, 10) for each in many_lots)
    assert sorted(counts) == [Decimal(tenths) / 10 for tenths in range(50, 101)]
    assert chisquare(list(counts.values())).pvalue > 0.01


@given(lots, st.integers(50, 600))
def test_a_bid_plays_the_lottery_unless_the_price_is_above_it(lots, tenths):
    line, price = (
        pay([{"high": 60.0, "low": 5.0, "valuation": tenths / 10}], lots),
        lots.price(5, 60),
    )
    assert line.amount in ((60, 5) if tenths >= price * 10 else (price,))
    assert f"${line.amount}" in line.page["title"]
    assert f"${price}" in line.page["text"]


def test_a_bid_equal_to_the_price_plays():
    lots = many_lots[0]
    assert pay(
        [{"high": 60.0, "low": 5.0, "valuation": float(lots.price(5, 60))}], lots
    ).amount in (60, 5)


def test_every_chosen_lottery_is_equally_likely_to_be_played_with_a_fair_coin():
    answered = [
        {
            "high_1": 40.0 + trial,
            "low_1": 20.0 + trial,
            "high_2": 10.0 + trial,
            "low_2": 0.1,
            "choice": 1,
        }
        for trial in range(4)
    ]
    counts = Counter(float(pay(answered, each).amount) for each in many_lots[:800])
    assert sorted(counts) == pytest.approx([20, 21, 22, 23, 40, 41, 42, 43])
    assert chisquare(list(counts.values())).pvalue > 0.01
