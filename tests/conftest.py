import os

# As the command does, before numpy loads: its spinning threads make teaching several times slower on a busy computer.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import companion  # noqa: F401  # its settings for OpenCV and ONNX Runtime must come before a test imports either
