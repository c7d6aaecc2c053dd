"""Projects on disk. `<|>` marks the cursor, and thereby the edited file."""

from dataclasses import replace

from engine.pasting import create_raw_paste

from adaptivepaste_engine.edits.preparation import prepare_paste


def write_files(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text.replace("<|>", ""), encoding="utf-8")


def create_paste(root, files, snippet=""):
    write_files(root, {"pyproject.toml": "", **files})
    [name] = (name for name, text in files.items() if "<|>" in text)
    return replace(create_raw_paste(files[name], snippet), path=root / name)


def list_added_imports(paste):
    return [str(item) for item in prepare_paste(paste).imports.imports]
