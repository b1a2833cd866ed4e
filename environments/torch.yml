# Python with PyTorch, for torch_npu and torchair. The compiler and build tools come from core.yml.
channels: [conda-forge]
dependencies:
  - python=3.13
  - pytorch-cpu=2.14
  - pybind11
  - numpy
  - ml_dtypes
  - pytest
  - pip
  - setuptools
  - wheel
  - python-build
  - pyyaml
