"""Speed and memory, each as a ratio measured in one run. `python -m benchmarks.NAME` runs one."""

import os

# As in the command and the workers. It must be set before NumPy loads.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
