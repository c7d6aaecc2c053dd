"""Build this system's installer into dist/. Arguments are passed to each Briefcase command.

Briefcase strips bytecode and its launchers write none, so its bundles compile every module at every
start. This script compiles the bytecode between `briefcase create` and `briefcase build`.
"""

import compileall
import shutil
import subprocess
import sys
import warnings
from pathlib import Path
from py_compile import PycInvalidationMode

ROOT = Path(__file__).resolve().parent.parent


def run_briefcase(*arguments: str) -> None:
    command = [sys.executable, "-m", "briefcase", *arguments, "--no-input", *sys.argv[1:]]
    if status := subprocess.run(command, cwd=ROOT).returncode:
        sys.exit(status)


def compile_bundle(bundle: Path) -> None:
    """Compile with this interpreter, whose version is the one that Briefcase bundles."""
    warnings.simplefilter("ignore", SyntaxWarning)  # From test data that some libraries ship.
    for packages in list(bundle.rglob("app_packages")):
        for directory in (packages, packages.with_name("app")):
            # Installers may change modification times. Files that fail to compile are unused templates.
            compileall.compile_dir(
                directory, quiet=2, stripdir=str(bundle), invalidation_mode=PycInvalidationMode.UNCHECKED_HASH
            )


def main() -> None:
    bundle = ROOT / "build" / "adaptivepaste"
    if bundle.exists():
        shutil.rmtree(bundle)  # Briefcase would reuse it, and package stale code.
    run_briefcase("create")
    compile_bundle(bundle)
    run_briefcase("build")
    run_briefcase("package", "--adhoc-sign")


if __name__ == "__main__":
    main()
