"""Time the Python API, from a `Paste` to the adapted file, with the models loaded."""

from adaptivepaste_engine import Engine, Paste

from .cases import MAX_FILE, MAX_SNIPPET, create_cases
from .timing import Run

COLD, WARM = "Python API", "Python API, after `Engine.warm`"


def adapt_paste(engine: Engine, paste: Paste) -> None:
    proposal = engine.propose(paste)
    assert proposal.rows, "The paste has no slots, so its time would omit prediction."
    proposal.render(proposal.choose())


def time_proposals(run: Run) -> None:
    engine = Engine()
    adapt_paste(engine, run.cases[-1].paste)
    for case in run.repeat_cases(run.cases):
        with run.record_time(COLD, case.size):
            adapt_paste(engine, case.paste)
    for case in run.repeat_cases(run.cases):
        engine.warm(case.paste.source, case.paste.line, case.paste.column)
        with run.record_time(WARM, case.size):
            adapt_paste(engine, case.paste)


def time_large_inputs(run: Run) -> None:
    engine = Engine()
    adapt_paste(engine, run.cases[0].paste)
    for case in run.repeat_cases(create_cases([MAX_FILE, MAX_SNIPPET])):
        with run.record_time(COLD, case.size):
            adapt_paste(engine, case.paste)
