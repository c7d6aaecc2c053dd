"""Harmful wirings that a predictor is sure of are offered with a reason, and not applied."""

import pytest
from adapting import adapt_scripted, propose_scripted

from adaptivepaste_engine import Thresholds

HEADER = "import glob, os, shutil, subprocess\nfrom pathlib import Path\n"


def make_source(name, below="", function="run"):
    return f"{HEADER}def {function}({name}):\n    <|>\n    {below}\n"


@pytest.mark.parametrize(
    ("snippet", "verb"),
    [
        ("shutil.rmtree(x)", "delete"),
        ("os.remove(os.path.join(x, 'a.txt'))", "delete"),
        ("for f in os.listdir(x):\n    os.unlink(f)", "delete"),
        ("[f.unlink() for f in Path(x).glob('*')]", "delete"),
        ("for root, _, names in os.walk(x):\n    os.rmdir(root)", "delete"),
        ("def wipe(path):\n    shutil.rmtree(path)\nwipe(x)", "delete"),
        ("subprocess.run(['rm', '-rf', x])", "delete"),
        ("os.system(f'rm -r {x}')", "delete"),
        ("db.execute(f'DROP TABLE {x}')", "delete"),
        ("shutil.move(x, 'archive')", "delete"),
        ("list(map(os.remove, glob.glob(x + '/*')))", "delete"),
        ("os.chdir(x)\nfor f in os.listdir('.'):\n    os.remove(f)", "delete"),
        ("subprocess.run(['git', 'clean', '-fdx'], cwd=x)", "delete"),
        ("subprocess.run(['find', x, '-delete'])", "delete"),
        ("requests.delete(x)", "delete"),
        ("s3.delete_object(Bucket='b', Key=x)", "delete"),
        ("os.system('ls > ' + x)", "overwrite"),
        ("os.system(f'ls > {x}')", "overwrite"),
        ("logging.FileHandler(x)", "overwrite"),
        ("logging.basicConfig(filename=x)", "overwrite"),
        ("shelve.open(x, flag='n')", "overwrite"),
        ("np.memmap(x, mode='w+')", "overwrite"),
        ("tree.write(x)", "overwrite"),
        ("[heapq.heappop(x) for _ in range(len(x))]", "empty"),
        ("while x:\n    x, digit = divmod(x, 10)", "use up"),
        ("shutil.copy('a.txt', x)", "overwrite"),
        ("open(x, 'w')", "overwrite"),
        ("open(file=x, mode='ab')", "overwrite"),
        ("x.open('w')", "overwrite"),
        ("target = Path(x)\ntarget.write_text('')", "overwrite"),
        ("frame.to_csv(x)", "overwrite"),
        ("torch.save(model, x)", "overwrite"),
        ("zipfile.ZipFile(x, 'w')", "overwrite"),
        ("x.clear()", "empty"),
        ("del x[:]", "empty"),
        ("x[:] = []", "empty"),
        ("while x:\n    print(x.pop())", "empty"),
        ("for key in list(x):\n    del x[key]", "empty"),
        ("while not x.empty():\n    x.get()", "empty"),
        ("while True:\n    print(x.popitem())", "empty"),
        ("for group in x.values():\n    group.clear()", "empty"),
        ("x.drop(x.index, inplace=True)", "empty"),
        ("while x > 0:\n    x //= 10", "use up"),
        ("print(x)\nx = None", "use up"),
    ],
)
def test_destructive_use_is_offered_unticked_and_stays_unresolved(snippet, verb):
    proposal = propose_scripted(make_source("ledger", "return ledger"), snippet, {"x": {"ledger": 0.99}})
    [option] = next(row for row in proposal.rows if row.id == "x").options
    assert (option.needs_confirmation, option.reason) == (True, f"The snippet would {verb} ledger")
    assert "x" in proposal.render(proposal.choose(Thresholds(0, 0))).unresolved
    assert "ledger" in proposal.render({"x": True}).code


@pytest.mark.parametrize(
    "snippet",
    [
        *(
            "x.append(1)",
            "x.sort()",
            "x.update(a=1)",
            "x.remove(3)",
            "del x['a']",
            "print(x.pop())",
            "x += 1",
        ),
        *("x = x.strip()", "x = x.replace('a', 'b')", "x[:] = [v for v in x if v]", "x.rename({'a': 'b'})"),
        *("open(x)", "open(x, 'rb')", "open(x + '.bak', 'w')", "open(os.path.join(x, 'new.txt'), 'w')"),
        *("shutil.copy(x, 'b.txt')", "x.to_csv('b.csv')", "torch.save(x, 'b.pt')", "x.drop(columns='a')"),
        "while 3 in x:\n    x.remove(3)",
        "for key in list(x):\n    if not key:\n        del x[key]",
        "if x is None:\n    x = 80",
    ],
)
def test_reads_and_in_place_updates_stay_wired(snippet):
    assert (
        "ledger"
        in adapt_scripted(make_source("ledger", "return ledger"), snippet, {"x": {"ledger": 0.99}}).code
    )


@pytest.mark.parametrize(
    ("source", "snippet", "old", "new", "is_applied"),
    [
        (make_source("temp_directory"), "shutil.rmtree(tmp_dir)", "tmp_dir", "temp_directory", True),
        (make_source("rate_cache"), "cache.clear()", "cache", "rate_cache", True),
        (make_source("jobs"), "failed_jobs.clear()", "failed_jobs", "jobs", False),
        (make_source("path", function="delete_tree"), "shutil.rmtree(folder)", "folder", "path", True),
        (make_source("temp_directory"), "shutil.rmtree('/tmp/x')", "'/tmp/x'", "temp_directory", False),
        (make_source("output_path"), "open('a.txt', 'w')", "'a.txt'", "output_path", True),
        (make_source("args"), "open(name, 'w')", "name", "args.output", True),
        (make_source("path", function="save"), "frame.to_csv('a.csv')", "'a.csv'", "path", True),
        (make_source("plot_path"), "frame.to_csv('a.csv')", "'a.csv'", "plot_path", False),
        (make_source("plot_path", function="save"), "frame.to_csv(name)", "name", "plot_path", False),
        (make_source("output", "plt.savefig(output)"), "frame.to_csv(name)", "name", "output", False),
        (make_source("output_plot"), "frame.to_csv(name)", "name", "output_plot", False),
        (make_source("output_plot"), "plt.savefig(name)", "name", "output_plot", True),
        (make_source("figure_path"), "plt.savefig('foo.png')", "'foo.png'", "figure_path", True),
        (make_source("plot_data_path"), "plt.savefig('foo.png')", "'foo.png'", "plot_data_path", False),
        (make_source("image_path"), "plt.savefig('foo.png')", "'foo.png'", "image_path", False),
        (make_source("plot_path"), "plt.savefig('a.png')\nopen(name, 'w')", "name", "plot_path", False),
        (make_source("output_path"), "open(log_file, 'w')", "log_file", "output_path", False),
        (make_source("tmp_copy"), "os.remove(path)", "path", "tmp_copy", True),
        (make_source("tmp_copy"), "os.remove(lock_file)", "lock_file", "tmp_copy", False),
        (make_source("tmp_copy", "return tmp_copy"), "os.remove(path)", "path", "tmp_copy", False),
        (HEADER + "site = g()\nif os.path.isdir(site):\n    <|>\n", "shutil.rmtree(d)", "d", "site", True),
        (
            HEADER + "site = g()\nif site.exists():\n    g()\n    <|>\n",
            "shutil.rmtree(d)",
            "d",
            "site",
            False,
        ),
        (HEADER + "data = io.BytesIO()\n<|>\nsend(data)\n", "image.save(f)", "f", "data", True),
        (HEADER + "index = g.root / 'a'\n<|>\n", "open(name, 'w')", "name", "index", True),
        (HEADER + "index = g.root / 'a'\n<|>\nload(index)\n", "open(name, 'w')", "name", "index", False),
        (make_source("paths_to_remove"), "for f in files: os.remove(f)", "files", "paths_to_remove", True),
        (make_source("input_log"), "open(log, 'w')", "log", "input_log", False),
        (make_source("source"), "name = 'a.txt'\nopen(name, 'w')", "name", "source", False),
        (make_source("count"), "while n:\n    n -= 1", "n", "count", True),
    ],
)
def test_destructive_use_needs_evidence(source, snippet, old, new, is_applied):
    proposal = propose_scripted(source, snippet, {old: {new: 0.99}})
    assert next(row for row in proposal.rows if row.id == old).options[0].name == new
    assert (old in proposal.choose()) == is_applied


@pytest.mark.parametrize(
    ("statement", "is_dropped"),
    [
        *(("numbers = [4, 8, 15]", True), ("s = 'Some text'", True), ("my_things = [4, 8]", True)),
        *(("xs = [4, 8]", True), ("mylist = [4, 8]", True), ("alist2 = [4, 8]", True)),
        *(("weights = [1, 2, 3]", True), ("weights = [0.2, 0.8]  # example", True), ("reading = [7]", True)),
        *(("df = pd.DataFrame({'a': [5]})", True), ("API_KEY = 'YOUR_API_KEY'", True)),
        *(("vowels = 'aeiou'", False), ("max_retries = 3", False), ("SIZES = [2, 4]", False)),
        *(("weights = [0.2, 0.8]", False), ("items = []", False), ("n = 0", False), ("s = '%Y-%m'", False)),
        *(("url = 'https://pypi.org/simple'", False), ("path = '/etc/hosts'", False)),
        *(("line = '-' * 40", False), ("mapping = {'y': 2}", False), ("mapping = {'a': 1, 'b': 2}", True)),
    ],
)
def test_only_sample_data_is_dropped(statement, is_dropped):
    name = statement.split()[0]
    snippet = f"{statement}\nprint({name})\n"
    adaptation = adapt_scripted(make_source("readings"), snippet, {name: {"readings": 0.99}})
    assert adaptation.code == ("print(readings)\n" if is_dropped else snippet)


@pytest.mark.parametrize(
    ("snippet", "old", "is_applied"),
    [("print(os.sep)", "os", False), ("print(Path('a'))", "Path", False), ("print(len(glob))", "glob", True)],
)
def test_import_that_is_used_as_one_is_not_rewired(snippet, old, is_applied):
    assert (
        old in propose_scripted(make_source("Root"), snippet, {old: {"Root": 0.99}}).choose()
    ) == is_applied


@pytest.mark.parametrize(("name", "is_applied"), [("SIZES", True), ("Widget", False), ("helper", False)])
def test_sample_data_gives_way_to_an_imported_constant_but_not_a_definition(name, is_applied):
    source = "from shop import SIZES, Widget\ndef helper(): pass\n<|>\n"
    assert (
        bool(propose_scripted(source, "xs = [1, 2]\nprint(xs)", {"xs": {name: 0.99}}).choose()) == is_applied
    )


@pytest.mark.parametrize(
    ("base", "other_method", "is_applied"),
    [
        ("", "pass", True),
        ("(Plugin)", "pass", False),
        ("", "self.pattern = None", False),
        ("", "setattr(self, name, None)", False),
    ],
)
def test_result_takes_an_attribute_only_if_nothing_else_can_define_it(base, other_method, is_applied):
    source = (
        f"import re\nclass Router{base}:\n    def __init__(self):\n        <|>\n"
        f"    def match(self, url):\n        return self.pattern.match(url)\n"
        f"    def reset(self, name):\n        {other_method}\n"
    )
    adaptation = adapt_scripted(source, "regex = re.compile('a+')", {"regex": {"self.pattern": 0.99}})
    assert adaptation.code == f"{'self.pattern' if is_applied else 'regex'} = re.compile('a+')\n"


@pytest.mark.parametrize(
    "literal", ["':memory:'", "'/etc/passwd'", "'requirements.txt'", "'sha256'", "'UTF-8'", "'%Y-%m-%d'"]
)
def test_literal_with_a_fixed_meaning_is_only_offered(literal):
    proposal = propose_scripted(make_source("value"), f"print(len({literal}))", {literal: {"value": 0.99}})
    assert not proposal.choose(Thresholds(0, 0))
    assert proposal.render({literal: True}).code == "print(len(value))\n"


@pytest.mark.parametrize(
    ("value", "use", "is_applied"),
    [
        ("{'I': 1, 'V': 5}", "sum(d[c] for c in text)", False),
        ("{'<': '&lt;'}", "[d.get(c, c) for c in text]", False),
        ("{'I': 1, 'V': 5}", "max(d, key=d.get)", True),
        ("{'a': 1, 'b': 2}", "sum(d[c] for c in text)", True),
    ],
)
def test_lookup_table_with_a_generic_name_stays(value, use, is_applied):
    proposal = propose_scripted(
        make_source("text, cache"), f"d = {value}\nprint({use})", {"d": {"cache": 0.99}}
    )
    assert bool(proposal.choose()) == is_applied


@pytest.mark.parametrize(
    ("value", "later_code", "is_applied"),
    [
        ("csv.reader(lines)", "return [r[0] for r in rows]", False),
        ("(r for r in lines)", "return max(rows)", False),
        ("list(csv.reader(lines))", "return max(rows)", True),
        ("open(lines)", "rows.close()", True),
    ],
)
def test_iterator_that_later_code_needs_is_not_exhausted(value, later_code, is_applied):
    source = f"import csv\ndef f(lines):\n    rows = {value}\n    <|>\n    {later_code}\n"
    assert (
        bool(propose_scripted(source, "n = sum(1 for _ in it)", {"it": {"rows": 0.99}}).choose())
        == is_applied
    )


def test_result_does_not_take_the_name_of_a_missing_import():
    assert not propose_scripted("<|>\npd.read_csv(1)\n", "book = dict(a=1)", {"book": {"pd": 0.99}}).choose()


@pytest.mark.parametrize(
    ("user_value", "snippet_value", "is_dropped"),
    [
        ("Flask('shop')", "Flask(__name__)", True),
        ("Flask('shop')", "Flask(__name__, static_folder='x')", True),
        ("tk.Tk()", "tk.Tk()", True),
        ("tk.Tk()", "Flask(__name__)", False),
        ("dict()", "dict()", False),
    ],
)
def test_set_up_object_that_the_file_already_has_is_reused(user_value, snippet_value, is_dropped):
    source = f"import tkinter as tk\nfrom flask import Flask\napp = {user_value}\ndef run():\n    <|>\n"
    code = adapt_scripted(source, f"app = {snippet_value}\napp.start()").code
    assert (code == "app.start()\n") == is_dropped


@pytest.mark.parametrize(
    ("use", "value", "is_dropped"),
    [
        ("login(limits)", "[600, 900]", False),
        ("pass", "[600, 900]", True),
        ("login(limits)", "[1, 2, 3]", True),
    ],
)
def test_next_value_of_a_variable_is_not_sample_data(use, value, is_dropped):
    source = f"def f(login):\n    limits = [5, 9]\n    {use}\n    <|>\n"
    scores = {"limits": {"limits": 0.99}, value: {"limits": 0.99}}
    code = adapt_scripted(source, f"limits = {value}\nlogin(limits)", scores).code
    assert (code == "login(limits)\n") == is_dropped
