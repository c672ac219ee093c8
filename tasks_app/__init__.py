"""All that a participant touches: enrolment, stages, answers, pay and the jobs behind them."""
