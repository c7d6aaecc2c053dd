"""`adaptivepaste batch`: one JSON reply for each line of JSON input."""

import json
import sys
from pathlib import Path
from typing import Annotated

import msgspec

from adaptivepaste.cli.adapter import Adapter
from adaptivepaste.cli.output import write_stdout
from adaptivepaste.cli.replies import create_reply
from adaptivepaste.settings import Probability
from adaptivepaste_engine import Paste, Refusal
from adaptivepaste_engine.errors import describe_error


class Request(msgspec.Struct):
    source: str
    snippet: str
    line: int
    column: int | None = None
    path: Annotated[str, msgspec.Meta(pattern=r"^[^\x00]*$")] | None = None
    depth: int | None = None
    threshold: Probability | None = None
    pinned: dict[str, str | bool] = msgspec.field(default_factory=dict)

    def create_paste(self) -> Paste:
        path = Path(self.path).absolute() if self.path else None
        return Paste(self.source, self.snippet, self.line, self.column, path, self.depth)


def run_command(predictor: str | None) -> None:
    adapter = Adapter(predictor)
    for line in sys.stdin.buffer if sys.stdin else ():
        try:
            request = _parse_request(line)
            reply = create_reply(*adapter.adapt(request.create_paste(), request.threshold, request.pinned))
        except Exception as error:  # No failure may affect the following requests.
            reply = {"refused": describe_error(error)}
        write_stdout(json.dumps(reply) + "\n")


def _parse_request(line: bytes) -> Request:
    try:
        return msgspec.convert(json.loads(line), Request)  # Unlike msgspec's parser, this accepts a BOM.
    except msgspec.ValidationError as error:
        raise Refusal(f"The request is invalid: {error}.") from None
    except ValueError, RecursionError:
        raise Refusal("The request is not one line of JSON in UTF-8.") from None
