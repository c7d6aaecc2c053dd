"""The steps of a paste that need no model. `<|>` marks the cursor."""

from adapting import ScriptedPredictor

from adaptivepaste_engine import Engine, Paste
from adaptivepaste_engine.text.lexing import LINE_END


def create_raw_paste(source, snippet=""):
    before, after = source.split("<|>")
    lines = LINE_END.split(before)
    return Paste(before + after, snippet, len(lines), len(lines[-1]) + 1)


def apply_paste(paste):
    proposal = Engine(predictor=ScriptedPredictor()).propose(paste)
    return proposal.render({row.id: False for row in proposal.rows}).source


def paste_snippet(source, snippet):
    return apply_paste(create_raw_paste(source, snippet))
