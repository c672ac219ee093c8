"""Writing a visit's pay into the ledger."""

from tasks_app import tidy
from tasks_app.models import LedgerLine, Participant, Stage
from tasks_app.paradigms.pay import Line, Lots, share_of_fee


def draw_payment(person: Participant, stage: Stage) -> None:
    """Runs once, as the stage before completes under the person's lock, and fills this stage."""
    task, visit = person.study.task, stage.visit
    paid = person.stages.filter(visit=visit, source="table").order_by("position")
    answered = [row for _, row in tidy.answered(list(paid))]
    lots = Lots(bytes.fromhex(person.draw_secret), visit)
    fee = Line("fee", share_of_fee(person.options.fee, visit, person.visits))
    LedgerLine.objects.bulk_create(
        LedgerLine(participant=person, visit=visit, revealed=line is fee, **vars(line))
        for line in (fee, *task.pay(person.options, answered, lots))
    )

    if stage.options["held"]:
        pages = [person.study.texts["held"]]
    else:
        hidden = person.ledger.filter(revealed=False)
        pages = [line.page for line in hidden if line.page]
        hidden.update(revealed=True)
    stage.hold([{"pages": pages}])
    stage.save(update_fields=["trials", "size"])
