"""The folders stay easy to take in. `lint-imports` holds what each may import."""

from collections import Counter
from pathlib import Path

ROOT = Path(__file__).parents[1]
MOST_MODULES = 15


def test_no_package_holds_more_than_fifteen_modules():
    modules = Counter(path.parent for path in (ROOT / "companion").rglob("*.py") if path.name != "__init__.py")
    assert modules and {package: count for package, count in modules.items() if count > MOST_MODULES} == {}
