"""The smallest study of each paradigm, and the answers that it holds."""

TINY = {
    "lottery": {"closing_trials": 0},
    "distracter": {
        "goods_a": "pen, mug, soap, radio",
        "goods_b": "spoon, vase, scarf, watch",
        "targets": 2,
        "practice_trials": 0,
        "high_pressure_ms": 8000,
    },
    "estimation": {
        "learning_trials": 1,
        "feedback_trials": 1,
        "main_trials": 3,
        "fixation_ms": 50,
        "cloud_ms": 100,
    },
    "discrimination": {"watch_trials": 1, "practice_trials": 1, "main_trials": 8, "number_ms": 50},
    "risky": {"adaptation_trials": 1, "main_trials": 8, "fastest_ms": 0},
}
_ANSWERS = {
    "lottery": {"valuations": "valuation", "choices": "choice", "choices_six": "choice"},
    "distracter": {"bids": "bid", "choices": "choice"},
    "estimation": {"estimation": "estimate"},
    "discrimination": {"discrimination": "choice"},
    "risky": {"risky": "choice"},
}


def stored_answers(server, study):
    """The tables' rows that have an answer, which each also holds under `answer`."""
    return [
        row | {"answer": row[column]}
        for table, column in _ANSWERS[study["paradigm"]].items()
        for row in server.rows(study, f"tables/{table}")
        if row[column] is not None
    ]
