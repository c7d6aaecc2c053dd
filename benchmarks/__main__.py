"""Time every interface and the paper's model, and print the Markdown tables of docs/benchmarks.md."""

import argparse
import compileall
import os
import sys
import sysconfig
import time
import traceback
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import platformdirs

from .cases import create_cases
from .report import format_report, write_report
from .timing import Run, execute_benchmark

# The functions of each part, as `module:function`. The last one's result is reported.
_PARTS = {
    "paper": ["paper:export_model", "paper:time_model"],
    "call": ["python_api:time_proposals"],
    "large": ["python_api:time_large_inputs"],
    "project": ["project:time_project"],
    "help": ["commands:time_help"],
    "adapt": ["commands:time_adapt"],
    "batch": ["commands:time_batch"],
    "lsp": ["language_server:time_diagnostics"],
    "tray": ["tray:time_dialog"],
    "idle": ["tray:measure_idle_cost"],
    "endurance": ["tray:stress_clipboard"],
}


def _parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    default_parts = [name for name in _PARTS if name != "endurance"]
    default_cache = platformdirs.user_cache_path("adaptivepaste") / "benchmarks"
    add = parser.add_argument
    add("--parts", nargs="+", choices=_PARTS, default=default_parts, help="default: all except endurance")
    add(
        "--seconds", type=float, default=5, help="how long each part repeats; it completes at least one round"
    )
    add("--work", type=Path, default=default_cache, help="the cache directory for the paper's model")
    add("--write", action="store_true", help="also replace the tables in docs/benchmarks.md")
    return parser.parse_args()


def main() -> int:
    arguments, cases, load_average = _parse_arguments(), create_cases(), os.getloadavg()[0]
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # optimum imports ONNX Runtime before the engine does.
    os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    for package in ("app", "engine", "resources"):  # An installed wheel has bytecode too.
        compileall.compile_dir(Path(__file__).parents[1] / package, quiet=1)
    results: dict[str, Run] = {}
    for name in arguments.parts:
        start, run = time.monotonic(), Run(cases, arguments.seconds, arguments.work)
        try:
            for function in _PARTS[name]:
                with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
                    run = pool.submit(execute_benchmark, function, run).result()
            results[name] = run
        except Exception:  # The other parts are still reported.
            traceback.print_exc()
        print(f"{name}: {time.monotonic() - start:.0f} s", file=sys.stderr)
    print(report := format_report(results, load_average))
    is_complete = results.keys() == set(arguments.parts)
    if arguments.write and is_complete:
        write_report(report)
    return not is_complete


if __name__ == "__main__":
    sys.exit(main())
