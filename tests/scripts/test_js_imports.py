"""public/js keeps to the rule that import-linter holds the Python to."""

import os
import re
from collections import defaultdict
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

import pytest

JS = Path(__file__).parents[2] / "erpnext_chatbot" / "public" / "js"
IMPORT = re.compile(r'\b(?:from|import)[ (]"(\.[^"]+)"')


def sibling_imports(root):
    """Each import counts between the two files or folders at which the paths part."""
    graph = defaultdict(set)
    for file in root.rglob("*.js"):
        for name in IMPORT.findall(file.read_text()):
            imported = (file.parent / name).resolve()
            depth = len(Path(os.path.commonpath([file, imported])).parts) + 1
            graph[Path(*file.parts[:depth])].add(Path(*imported.parts[:depth]))
    return graph


def test_no_files_or_folders_import_each_other():
    graph = sibling_imports(JS.resolve())
    order = [path.name for path in TopologicalSorter(graph).static_order()]
    assert order.index("dom.js") < order.index("result") < order.index("chat") < order.index("panel")


def test_two_folders_make_a_cycle_though_no_two_files_do(tmp_path):
    for name, text in {"a/one.js": 'import "../b/two.js";', "b/three.js": 'import "../a/four.js";'}.items():
        (tmp_path / name).parent.mkdir()
        (tmp_path / name).write_text(text)
    with pytest.raises(CycleError):
        TopologicalSorter(sibling_imports(tmp_path)).prepare()
