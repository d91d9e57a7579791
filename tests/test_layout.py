"""The folders stay easy to take in. `lint-imports` holds what each may import."""

import re
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).parents[1]
MOST_MODULES = 15


def test_no_package_holds_more_than_fifteen_modules():
    modules = Counter(path.parent for path in (ROOT / "companion").rglob("*.py") if path.name != "__init__.py")
    assert modules and {package: count for package, count in modules.items() if count > MOST_MODULES} == {}


def test_only_the_tests_import_from_the_tests():
    """What benchmarks need too is in `fixtures`."""
    sources = [path for name in ("benchmarks", "fixtures", "companion", ".ci") for path in (ROOT / name).rglob("*.py")]
    importing = re.compile(r"^\s*(from|import) tests\b", re.MULTILINE)
    assert sources and [path for path in sources if importing.search(path.read_text("utf-8"))] == []
