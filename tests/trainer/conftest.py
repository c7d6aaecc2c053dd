import gzip
import json
import sysconfig
from pathlib import Path

import pytest

from adaptivepaste_trainer import cli

STDLIB = Path(sysconfig.get_path("stdlib"))
MODULES = {
    "train": ["shutil", "textwrap", "netrc", "glob", "fnmatch", "calendar", "gettext", "wave", "cmd"],
    "validation": ["shlex", "sched"],
    "test": ["filecmp", "base64"],
}


@pytest.fixture(autouse=True, scope="session")
def use_one_thread():
    """The test networks are too small to gain from more, and threads that share a busy core are slow."""
    pytest.importorskip("torch").set_num_threads(1)


@pytest.fixture(scope="session")
def reproduction(small_corpus, tmp_path_factory):
    """The output directory of `reproduce --preset tiny`."""
    output = tmp_path_factory.mktemp("reproduction")
    assert (
        cli.main(["reproduce", "--preset", "tiny", "--corpus", str(small_corpus), "--out", str(output)]) == 0
    )
    return output


@pytest.fixture(scope="session")
def small_corpus(tmp_path_factory):
    """Each repository is one module of the standard library."""
    directory = tmp_path_factory.mktemp("corpus")
    for split, modules in MODULES.items():
        (directory / split).mkdir()
        for name in modules:
            row = {"path": f"{name}.py", "text": (STDLIB / f"{name}.py").read_text(encoding="utf-8")}
            (directory / split / f"python+{name}.jsonl.gz").write_bytes(
                gzip.compress(json.dumps(row).encode())
            )
    return directory
