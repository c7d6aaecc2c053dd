"""Time the command line: `--help` and `adapt` as whole processes, and `batch` from a request to its reply."""

import json
import subprocess
import timeit
from dataclasses import asdict
from statistics import median

from adaptivepaste_engine import Paste

from .timing import Run

ADAPT = "Cold `adapt`"


def time_help(run: Run) -> None:
    seconds = timeit.repeat(lambda: subprocess.check_output(["adaptivepaste", "--help"]), number=1, repeat=9)
    run.findings["`adaptivepaste --help`"] = f"{1000 * median(seconds):.0f} ms"


def time_adapt(run: Run) -> None:
    path = run.home / "module.py"
    for case in run.repeat_cases(run.cases):
        paste = case.paste
        path.write_text(paste.source, encoding="utf-8")
        options = [f"--line={paste.line}", f"--column={paste.column}", "--json", "--quick"]
        with run.record_time(ADAPT, case.size):
            subprocess.check_output(
                ["adaptivepaste", "adapt", path, *options], input=paste.snippet, text=True
            )


def time_batch(run: Run) -> None:
    pipe = subprocess.PIPE
    with subprocess.Popen(["adaptivepaste", "batch"], stdin=pipe, stdout=pipe, text=True) as process:

        def send_request(paste: Paste) -> None:
            assert process.stdin and process.stdout
            print(json.dumps(asdict(paste)), file=process.stdin, flush=True)
            reply = process.stdout.readline()
            assert '"edits"' in reply, reply

        send_request(run.cases[-1].paste)
        for case in run.repeat_cases(run.cases):
            with run.record_time("`batch`", case.size):
                send_request(case.paste)
