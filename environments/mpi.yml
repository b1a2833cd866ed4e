# The baseline of the collectives' benchmark.
channels: [conda-forge]
dependencies:
  - python=3.13
  - numpy
  - openmpi
  - mpi4py
