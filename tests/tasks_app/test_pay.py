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


def pay_in(paradigm, answered, lots, **settings):
    task = find_task(paradigm)
    return {
        line.kind: line.good or line.amount
        for line in task.pay(task.settings(**settings), answered, lots)
    }


@given(lots, st.integers(0, 900))
def test_a_winning_bid_buys_the_good_at_the_price(lots, tenths):
    price = lots.price(0, 90)
    paid = pay_in("distracter", [{"item": "pen", "bid": tenths / 10}], lots)
    assert paid == ({"bonus": 90 - price, "good": "pen"} if tenths >= 10 * price else {"bonus": 90})


def test_the_rule_for_a_bid_equal_to_the_price_is_a_setting():
    tied = [{"item": "pen", "bid": float(many_lots[0].price(0, 90))}]
    assert "good" in pay_in("distracter", tied, many_lots[0])
    assert "good" not in pay_in("distracter", tied, many_lots[0], tie_buys=False)


@given(lots, st.sampled_from([1, 2, 3, None]))
def test_a_drawn_choice_gives_its_good_and_practice_is_never_drawn(lots, choice):
    offer = {"item_1": "a", "item_2": "b", "item_3": "c", "phase": "main", "choice": choice}
    practice = [{"item_1": "unpaid", "phase": "practice", "choice": 1}] * 9
    good = {"good": "abc"[choice - 1]} if choice else {}
    assert pay_in("distracter", [*practice, offer], lots, choice_cash=25) == {"bonus": 25, **good}


@given(st.lists(st.integers(-20, 20), min_size=1, max_size=30))
def test_estimates_earn_ten_cents_less_the_squared_error_and_never_below_nothing(errors):
    answered = [{"number": 60}, *({"number": 60, "estimate": 60 + error} for error in errors)]
    bonus = pay_in("estimation", answered, many_lots[0])["bonus"]
    assert float(bonus) == pytest.approx(
        max(0, sum(0.1 - error**2 / 600 for error in errors)), abs=0.00501
    )


@given(st.lists(st.tuples(st.integers(10, 90), st.integers(10, 90)), min_size=1, max_size=30))
def test_discrimination_pays_for_the_average_chosen_above_fifty(rounds):
    trial = {"prior_min": 10, "prior_max": 90, "choice": "blue", "phase": "main"}
    answered = [trial | {"phase": "practice", "blue_mean": 90}]
    answered += [trial | {"red_mean": red, "blue_mean": blue} for red, blue in rounds]
    expected = max(0, 1.6 * (sum(blue for _, blue in rounds) / len(rounds) - 50))
    assert float(pay_in("discrimination", answered, many_lots[0])["bonus"]) == pytest.approx(
        expected, abs=0.00501
    )


def test_a_risky_choice_pays_the_sure_amount_or_a_fair_coin():
    answered = [{"payoff": 21.37, "sure": 9.05, "choice": choice} for choice in ("sure", "lottery")]
    counts = Counter(str(pay_in("risky", answered, each)["bonus"]) for each in many_lots[:400])
    assert (
        chisquare([counts["9.05"], counts["21.37"], counts["0.00"]], [200, 100, 100]).pvalue > 0.01
    )
