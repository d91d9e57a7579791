import os

# As the command does, before numpy loads: its spinning threads make teaching several times slower on a busy computer.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
