import os

# These tests are about kernels, so no operator may take its short cut on the host.
os.environ["BELAY_FUSE"] = "0"
