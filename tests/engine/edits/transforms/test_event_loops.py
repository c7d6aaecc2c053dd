import pytest
from adapting import adapt_scripted


@pytest.mark.parametrize(
    ("snippet", "expected"),
    [
        ("asyncio.run(main())", "await main()"),
        ("size = asyncio.run(main()).size", "size = (await main()).size"),
        ("asyncio.get_event_loop().run_until_complete(main())", "await main()"),
        ("asyncio.run(main(), debug=True)", "asyncio.run(main(), debug=True)"),
        ("f = lambda: asyncio.run(main())", "f = lambda: asyncio.run(main())"),
    ],
)
def test_coroutine_is_awaited_only_inside_a_coroutine(snippet, expected):
    source = "def crawl(main):\n    <|>\n"
    assert adapt_scripted(f"import asyncio\nasync {source}", snippet).code == expected + "\n"
    assert adapt_scripted(f"import asyncio\n{source}", snippet).code == snippet + "\n"


@pytest.mark.parametrize(
    ("later_code", "remainder"), [("window.mainloop()", ""), ("", "window.mainloop()\n")]
)
def test_existing_window_is_reused_and_its_main_loop_runs_once(later_code, remainder):
    source = f"import tkinter as tk\nwindow = tk.Tk()\n<|>\n{later_code}\n"
    snippet = "root = tk.Tk()\nLabel(root).pack(side=LEFT)\nroot.mainloop()"
    assert adapt_scripted(source, snippet).code == "tk.Label(window).pack(side=tk.LEFT)\n" + remainder
