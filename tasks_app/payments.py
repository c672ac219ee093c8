"""Writing a visit's pay into the ledger."""

from dataclasses import replace

from tasks_app import tidy
from tasks_app.catalogue import catalogue
from tasks_app.models import LedgerLine, Participant, Stage
from tasks_app.paradigms.pay import Line, Lots, share_of_fee


def draw_payment(person: Participant, stage: Stage) -> None:
    """Runs once, as the stage before completes under the person's lock, and fills this stage."""
    task, visit = person.study.task, stage.visit
    paid = person.stages.filter(visit=visit, source="table").order_by("position")
    answered = [row for _, row in tidy.answered(list(paid))]
    lots = Lots(bytes.fromhex(person.draw_secret), visit)
    fee = Line("fee", share_of_fee(person.options.fee, visit, person.visits))
    # The person and the researcher must both see a good under the name that the study gave it.
    names = {key: item["name"] for key, item in catalogue(person.study).items()}
    earned = [
        replace(line, good=names.get(line.good, line.good))
        for line in task.pay(person.options, answered, lots)
    ]
    LedgerLine.objects.bulk_create(
        LedgerLine(participant=person, visit=visit, revealed=line is fee, **vars(line))
        for line in (fee, *earned)
    )

    if stage.options["held"]:
        pages = [person.study.texts["held"]]
    else:
        hidden = person.ledger.filter(revealed=False)
        pages = [line.page for line in hidden if line.page]
        hidden.update(revealed=True)
    stage.hold([{"pages": pages}])
    stage.save(update_fields=["trials", "size"])
