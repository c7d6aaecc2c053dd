"""Sample the names and literals that an answer would have where the author's code has its own."""

import re
import tomllib
from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path
from random import Random

from adaptivepaste_engine.analysis.slots import normalize_key
from adaptivepaste_engine.text.words import split_words

from .tables import Tables, get_last_word

_WORDS = tomllib.loads((Path(__file__).parents[2] / "data" / "placeholders.toml").read_text("utf-8"))
_COUNT_EXPONENT = 1.5
"""Counts are raised to this power, because answers prefer the most frequent names and literals."""
_KEYS: list[str] = _WORDS["keys"].split()
_LOCATION_KINDS = {cue: kind for kind, cues in _WORDS["locations"].items() for cue in cues.split()}

# Patterns over the strings that `describe_usage` returns.
_TYPE_BY_USAGE = {
    "str": re.compile(
        r"\.(r?split|splitlines|[lr]?strip|lower|upper|startswith|endswith|encode|find|title|is(digit|alpha))$"
        r"|(sub\(2|(findall|search|match)\(1)$"
    ),
    "dict": re.compile(
        r"\.(items|keys|values|setdefault)$|\[string$|(json|params|headers)=$"
        r"|(dumps?|DataFrame|urlencode|dict|update)\(0$"
    ),
    "list": re.compile(
        r"\.(append|extend|sort|index|insert)$|(iter|\[integer|\[slice|list_splat)$|(map|filter)\(1"
        r"|(sorted|len|enumerate|zip|join|sum|set|reversed|Counter|choice|array)\(\d"
        r"|(list|tuple|max|min|any|all|asarray|tensor|Series|mean|chain|product|combinations|permutations)\(0"
    ),
}
_NON_LITERAL_USAGE = re.compile(
    r"\.(?!r?split|[lr]?strip|lower|upper|replace|encode|items|keys|values|startswith|endswith|count|index)"
    r"|callee|_ is"
)
_KEY_USAGE = re.compile(
    r"index$|(get|pop|setdefault|groupby|sort_values|itemgetter)\(0$|(get|has|set)attr\(1$|_ (not )?in "
)
_FRAME_USAGE = re.compile(
    r"\.(groupby|i?loc|columns|sort_values|dropna|fillna|merge|to_csv|iterrows|head|apply|drop|rename"
    r"|(re)?set_index)$"
)
_ARRAY_USAGE = re.compile(
    r"\.(shape|reshape|astype|T|flatten|ravel|mean|tolist|argmax)$|(mean|std|argmax|argsort|where|unique|dot)\(0"
)


class PlaceholderSampler:
    def __init__(self, tables: Tables, rng: Random) -> None:
        self._rng, self._literal_share = rng, tables["literal_share"]
        self._names, self._literals, self._synonyms = (
            {
                usage: (
                    [text for text, _ in rows],
                    [*accumulate(count**_COUNT_EXPONENT for _, count in rows)],
                )
                for usage, rows in table.items()
            }
            for table in (tables["names"], tables["literals"], tables["synonyms"])
        )

    def sample_name(self, original: str, usages: Sequence[str], candidates: Sequence[str]) -> str:
        """Return a foreign name for `original`: similar, synonymous, typical of `usages`, or a candidate."""
        rng, draw, own = self._rng, self._rng.random(), re.findall(r"[A-Za-z_]\w*", original, re.ASCII)
        if draw < 0.10 and own:
            return str(own[-1])
        if draw < 0.24 and own:
            return self.mutate_name(own[-1])
        if draw < 0.265 and candidates:
            return rng.choice(candidates)
        if draw < 0.52 and (word := get_last_word(original)) in self._synonyms:
            return self._sample_row(self._synonyms[word])
        if draw < 0.82 and (known := [usage for usage in usages if usage in self._names]):
            (usage,) = rng.choices(known, [self._names[usage][1][-1] ** -0.35 for usage in known])
            return self._sample_row(self._names[usage])
        return str(rng.choice(_WORDS["names"][_infer_type(usages) or "any"].split()))

    def mutate_name(self, name: str) -> str:
        words = split_words(name) or ["x"]
        word = self._rng.choice([words[-1], words[-1], words[0]])
        affixed = [f"my_{word}", f"{word}1", f"your_{word}"]
        initials = "".join(word[0] for word in words)
        return self._rng.choice([*[word] * 3, word[0], word[:3], *affixed, "".join(words), initials])

    def sample_literal(self, original: str, usages: Sequence[str]) -> str | None:
        """Return a literal whose type suits both the name `original` and its `usages`, if there is one."""
        rng, kind, word = self._rng, _infer_type(usages), get_last_word(original)
        if any(map(_NON_LITERAL_USAGE.match, usages)):
            return None
        location = next(filter(None, map(_LOCATION_KINDS.get, [*usages, word])), None)
        if location and not any(usage.startswith(".") for usage in usages):
            is_from_corpus = location != "url" and "name path" in self._literals and rng.random() < 0.2
            sampled = self._sample_row(self._literals["name path"]) if is_from_corpus else None
            return sampled if sampled and _is_string(sampled) else self._make_location(location)
        if any(map(_KEY_USAGE.match, usages)):
            is_key = word in _WORDS["key_variables"].split() and rng.random() < 0.6
            return self.sample_key(word, usages[0]) if is_key else None
        if kind and rng.random() < 0.85:
            return self._make_sample(kind)
        if not all(("(" in usage or usage.endswith("=")) and usage in self._literals for usage in usages):
            return None
        share = self._literal_share[usage := rng.choice(usages)]
        if rng.random() > 5 * share:
            return None
        by_usage = self._sample_row(self._literals[usage])
        if len(by_usage) > 4 and not by_usage[-1].isdigit() and rng.random() < 0.3:
            return by_usage
        if f"name {word}" not in self._literals:
            return by_usage if _is_string(by_usage) and share > 0.3 else None
        by_name = self._sample_row(self._literals[f"name {word}"])
        is_number = by_usage[-1].isdigit() and by_name[-1].isdigit()
        is_same_type = (_is_string(by_usage) and _is_string(by_name)) or by_usage[-1] == by_name[-1]
        return (
            rng.choice([by_usage, by_name]) if (rng.random() < 0.5 if is_number else is_same_type) else None
        )

    def sample_data(self, original: str, usages: Sequence[str]) -> str | None:
        """Return a value that an answer might assign to its stand-in for `original`, if there is one."""
        rng = self._rng
        if any(map(_FRAME_USAGE.match, usages)):
            return f"pd.DataFrame({ {key: rng.sample(range(10), 3) for key in rng.sample(_KEYS, 2)} })"
        if any(map(_ARRAY_USAGE.match, usages)):
            calls = ["array([[1, 2], [3, 4]])", "random.rand(10, 3)", "arange(12)"]
            return "np." + rng.choice([f"array({rng.sample(range(10), 4)})", *calls])
        if (literal := self.sample_literal(original, usages)) or any(map(_NON_LITERAL_USAGE.match, usages)):
            return literal
        rows = self._literals.get(f"name {get_last_word(original)}")
        return self._sample_row(rows) if rows and rng.random() < 0.5 else None

    def sample_key(self, original: str, usage: str) -> str:
        draw = self._rng.random()
        if (
            draw < 0.15
            and usage in self._literals
            and (key := normalize_key(self._sample_row(self._literals[usage])))
        ):
            return key
        return repr(self.mutate_name(original) if draw < 0.27 else self._rng.choice(_KEYS))

    def sample_equivalent(self, literal: str, usage: str) -> str | None:
        """Return another repository's literal for the `usage` of a `literal` that must stay."""
        if usage not in self._literals:
            return None
        location = re.fullmatch(r"['\"](?:(http)\S+|\S+\.[a-z]{3,4})['\"]", literal)
        if location and self._rng.random() < 0.5:
            return self._make_location("url" if location[1] else "file")
        other = self._sample_row(self._literals[usage])
        return other if _is_string(other) == _is_string(literal) else None

    def _sample_row(self, rows: tuple[list[str], list[float]]) -> str:
        return self._rng.choices(rows[0], cum_weights=rows[1])[0]

    def _make_sample(self, kind: str) -> str:
        rng, count = self._rng, self._rng.randint(2, 5)
        words, others = (rng.choice([*_WORDS["samples"].values()]).split()[:count] for _ in range(2))
        numbers = rng.choice([[*range(1, count + 1)], [rng.randint(0, 99) for _ in words]])
        if kind == "str":
            return repr(rng.choice([" ", " ", ", ", ",", "_", "", "-"]).join(words))
        if kind == "dict":
            return repr(dict(zip(words, others if rng.random() < 0.33 else numbers, strict=True)))
        pairs = [*zip(words, numbers, strict=True)]
        nested = rng.choice(
            [pairs[:3], [[1, 2], [3, 4]], [{"name": word, "id": number} for word, number in pairs[:2]]]
        )
        return repr(rng.choice([numbers, numbers, words, words, tuple(words), nested]))

    def _make_location(self, kind: str) -> str:
        rng = self._rng
        name = rng.choice(_WORDS["file_stems"].split()) + rng.choice(["", *_WORDS["extensions"].split()])
        directory = rng.choice(_WORDS["directories"].split())
        if kind == "url":
            return repr(
                rng.choice(["http://", "https://"])
                + rng.choice(_WORDS["hosts"].split())
                + rng.choice(["", "/", f"/{name}"])
            )
        return repr(directory if kind == "directory" else rng.choice([name, name, f"{directory}/{name}"]))


def _infer_type(usages: Sequence[str]) -> str | None:
    return next((kind for kind, pattern in _TYPE_BY_USAGE.items() if any(map(pattern.match, usages))), None)


def _is_string(literal: str) -> bool:
    return literal[-1] in "'\""
