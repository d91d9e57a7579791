import os
import re

# As the command does, before numpy loads: its spinning threads make teaching several times slower on a busy computer.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import companion  # noqa: F401  # its settings for OpenCV and ONNX Runtime must come before a test imports either

BROWSERS = ("browser", "other_browsers")


def pytest_collection_modifyitems(config, items):
    """Tests that need a browser run only if -m names their mark, so `-m "not slow"` starts none."""
    unasked = [mark for mark in BROWSERS if mark not in re.findall(r"\w+", config.getoption("markexpr"))]
    left_out = {item for item in items if any(map(item.get_closest_marker, unasked))}
    config.hook.pytest_deselected(items=list(left_out))
    items[:] = [item for item in items if item not in left_out]
