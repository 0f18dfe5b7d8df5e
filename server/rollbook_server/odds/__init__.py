"""The odds of rolls and fights. Most modules here load NumPy, so import them only when asked."""

import os

# NumPy reads these as it loads. Our matrices are small, and on a busy machine threads that wait
# for each other make them many times slower.
for _name in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
    os.environ.setdefault(_name, "1")
