# Everything that builds, tests and lints Belay, and compiles users' kernels.
channels: [conda-forge]
dependencies:
  - clangxx=22
  - clang-tools=22
  - compiler-rt=22
  - lld=22
  - llvm-tools=22
  - llvmdev=22
  # The oldest C++ library that hosts link with: Belay must ask no newer symbol of it.
  - libstdcxx-devel_linux-64=12
  - libgcc-devel_linux-64=12
  - sysroot_linux-64=2.28
  - cmake
  - ninja
  - make
  - ccache
  - libhwy=1.4
  - libboost-devel
  - nlohmann_json
  - cli11
  - fmt
  - gtest
  - ucx
  - python=3.13
  - numpy
  - ml_dtypes
  - pytest
  - hypothesis
  - ruff
  - mypy
