"""`adaptivepaste name`: code2vec's names for a file's functions, and its nearest-neighbour queries."""

import json
from collections.abc import Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import Any

from adaptivepaste import devices, settings
from adaptivepaste.cli.output import write_stdout
from adaptivepaste_engine import Refusal, limits
from adaptivepaste_engine.engine import MODELS
from adaptivepaste_engine.prediction.code2vec.model import Code2Vec
from adaptivepaste_engine.prediction.code2vec.paths import iter_functions
from adaptivepaste_engine.text.files import read_source
from adaptivepaste_engine.text.lexing import mask_literals


def run_command(
    file: Path | None, similar: list[str] | None, analogy: list[str] | None, top: int, as_json: bool
) -> None:
    model = Code2Vec(MODELS / "code2vec.onnx")
    result: object
    if file:
        with devices.create_router(settings.load().device).activate():
            result = predictions = _predict_names(model, file, top)
        text = "\n\n".join("\n".join(_format_prediction(prediction)) for prediction in predictions)
    else:
        ranking = (
            model.find_nearest(analogy[1:], analogy[:1]) if analogy else model.find_nearest(similar or ())
        )
        result = neighbours = _take_top(ranking, top)
        text = "\n".join(f"{cosine:5.2f}  {name}" for name, cosine in neighbours.items())
    write_stdout((json.dumps(result) if as_json else text) + "\n")


def _predict_names(model: Code2Vec, file: Path, count: int) -> list[dict[str, Any]]:
    text = read_source(file).text
    limits.FILE.check_nesting(mask_literals(text))
    predictions = []
    for function in iter_functions(text):
        prediction = model.predict_names(function)
        names, paths = _take_top(prediction.names, count), _take_top(prediction.paths, count)
        predictions.append({"function": function.name, "line": function.line, "names": names, "paths": paths})
    if not predictions:
        raise Refusal(f"{file} defines no function.")
    return predictions


def _take_top[Key](ranking: Mapping[Key, float], count: int) -> dict[str, float]:
    return {str(key): round(weight, 4) for key, weight in islice(ranking.items(), count)}


def _format_prediction(prediction: dict[str, Any]) -> Iterator[str]:
    yield f"{prediction['function']}, line {prediction['line']}"
    for title, key in (("Likely names", "names"), ("Deciding paths", "paths")):
        yield f"  {title}"
        yield from (f"  {weight:7.1%}  {text}" for text, weight in prediction[key].items())
