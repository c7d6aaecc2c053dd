"""Time a proposal in a generated project of 5,000 modules, and for the same file without a path."""

import gc
import random
import time
from dataclasses import replace
from pathlib import Path
from statistics import median

from adaptivepaste_engine import Engine, Paste
from adaptivepaste_engine.project import Project
from adaptivepaste_engine.project.index import get_index

from .timing import Run

PACKAGE_COUNT, MODULE_COUNT = 100, 50
COLD_REPEAT_COUNT, WARM_REPEAT_COUNT = 3, 25
SNIPPET = "label = compute_90_7_3(my_list)\nprint(json.dumps(label))\n"


def generate_module(package: int, module: int, generator: random.Random) -> str:
    """Return 20 functions. The imports are from earlier packages, so that there is no cycle."""
    targets = [
        (generator.randrange(package), generator.randrange(MODULE_COUNT)) for _ in range(5 * bool(package))
    ]
    imports = "".join(f"from app.package_{p}.module_{m} import compute_{p}_{m}_0\n" for p, m in targets)
    body = "    total = sum(row.price for row in rows)\n    names = sorted(rows)\n    return total\n"
    functions = (f"\n\ndef compute_{package}_{module}_{index}(rows):\n{body}" for index in range(20))
    return "import json\n" + imports + "".join(functions)


def generate_project(root: Path) -> Path:
    """Write the project, and return its last file."""
    generator = random.Random(0)
    for package in range(PACKAGE_COUNT):
        (directory := root / "app" / f"package_{package}").mkdir(parents=True)
        (directory / "__init__.py").touch()
        for module in range(MODULE_COUNT):
            (path := directory / f"module_{module}.py").write_text(
                generate_module(package, module, generator)
            )
    (root / "pyproject.toml").touch()
    (root / "app" / "__init__.py").touch()
    return path


def time_proposal(engine: Engine, paste: Paste) -> float:
    """Return the elapsed milliseconds. A unique last line keeps the file out of the engine's caches."""
    paste = replace(paste, source=f"{paste.source}\n# {time.time_ns()}\n")
    start = time.perf_counter()
    engine.propose(paste)
    return 1000 * (time.perf_counter() - start)


def time_project(run: Run) -> None:
    engine, path = Engine(), generate_project(run.home.with_name("project"))
    source = path.read_text()
    without_path = Paste(source, SNIPPET, line=source.count("\n") + 1)
    in_project = replace(without_path, path=path)
    time_proposal(engine, without_path)
    cold, scan_seconds = [], []
    for _ in range(COLD_REPEAT_COUNT):
        get_index.cache_clear()
        gc.collect()
        start = time.process_time()
        cold.append(time_proposal(engine, in_project))
        Project(path).index.wait_for_scan()
        scan_seconds.append(time.process_time() - start)
    pairs = [
        (time_proposal(engine, without_path), time_proposal(engine, in_project))
        for _ in range(WARM_REPEAT_COUNT)
    ]
    baseline, warm = map(median, zip(*pairs, strict=True))
    assert any("compute_90_7_3" in statement for statement in engine.propose(in_project).render({}).imports)
    Project(path).index.wait_for_scan()
    run.findings |= {
        "Proposal in a 5,000-file project, warm index": f"{warm:.1f} ms",
        "The same proposal without the project": f"{baseline:.1f} ms",
        "The same proposal with a cold index": f"{median(cold):.0f} ms",
        "Background scan of the project": f"{median(scan_seconds):.1f} CPU seconds",
    }
