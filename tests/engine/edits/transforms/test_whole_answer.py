import re
from pathlib import Path

from adapting import adapt_scripted

PAGE = Path(__file__).parents[4] / "docs" / "answers.md"


def test_documented_example():
    snippet, source, expected = re.findall(
        r"```python\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.DOTALL
    )
    adaptation = adapt_scripted(source.replace("▌", "<|>"), snippet, {"sentence": {"article_text": 0.9}})
    assert (adaptation.source, adaptation.unresolved) == (expected, ())
