"""Identify permissive licences by their grant clauses. An ambiguous licence counts as restrictive."""

import re
from collections.abc import Iterable

LICENCE_FILE = re.compile(
    r"((mit|bsd)[-_.])?((un)?licen[cs]e|copying)([-_.](mit|bsd|apache|l?gpl)[\w.-]*)?(\.(txt|md|rst))?",
    re.IGNORECASE,
)
_MIT = "permission is hereby granted free of charge to any person obtaining a copy of this software"
_BSD = "redistribution and use in source and binary forms"
# The earliest match in a text wins, because bundled code's notices follow a project's own. Ties go by order.
PERMISSIVE = {
    "NCSA": f"{_MIT}.{{0,60}}to deal with the software",
    "MIT": _MIT,
    "Apache-2.0": "apache license version 2 0",
    "BSD-3-Clause": f"{_BSD}.{{0,900}}endorse or promote",
    "BSD-2-Clause": _BSD,
    "ISC": "permission to use copy modify and (or )?distribute this software for any purpose with or without",
    "MIT-CMU": "by obtaining using and or copying this software.{0,200}permission to use copy modify and",
    "PSF-2.0": "python software foundation license version 2",
    "Unlicense": "free and unencumbered software released into the public domain",
    "CC0-1.0": "cc0 1 0 universal",
}
RESTRICTIVE = re.compile(
    "general public licen[cs]e|mozilla public|eclipse public|business source licen|server side public"
    "|commons clause|sharealike|cc by (nc|sa)|attribution noncommercial|all advertising materials"
    "|(?<!commercial or )non ?commercial (use|purpose|research)|research purposes only|not for commercial"
    "|nvidia source code licen|anti 996"
)


def _normalize_words(text: str) -> str:
    return " ".join(re.findall(r"[a-z0-9]+", text.lower()))


def is_restrictive(text: str) -> bool:
    """Return whether `text` names a copyleft licence or limits what the code may be used for."""
    return RESTRICTIVE.search(_normalize_words(text)) is not None


def identify_licence(texts: Iterable[str]) -> str | None:
    """Return the SPDX identifier of a directory's licence `texts`, or None unless clearly permissive."""
    texts = list(texts)
    if any(map(is_restrictive, texts)):
        return None
    words = _normalize_words("\n".join(texts))
    starts = {spdx: match.start() for spdx, grant in PERMISSIVE.items() if (match := re.search(grant, words))}
    return min(starts, key=starts.__getitem__, default=None)
