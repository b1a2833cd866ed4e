# rattler-build build --recipe packaging/conda --channel conda-forge

package:
  name: belay
  version: 0.1.0

source:
  path: ../..

build:
  script:
    file: build.sh
    env:
      CMAKE_CXX_COMPILER_LAUNCHER: ${{ env.get("CMAKE_CXX_COMPILER_LAUNCHER", default="") }}
  dynamic_linking:
    # PyTorch is optional: only the binding needs its libraries.
    missing_dso_allowlist: ["**"]

requirements:
  # clang is a host requirement because it compiles users' kernels too.
  host:
    - clangxx 22.*
    - lld 22.*
    - llvm-tools 22.*
    - llvmdev 22.*
    - libstdcxx-devel_${{ target_platform }} 12.*
    - libgcc-devel_${{ target_platform }} 12.*
    - sysroot_${{ target_platform }} 2.28.*
    - cmake
    - ninja
    - libhwy 1.4.*
    - libboost-devel
    - nlohmann_json
    - cli11
    - fmt
    - ucx
    - python 3.13.*
    - pytorch-cpu 2.14.*
  run:
    - clangxx 22.*
    - lld 22.*
    - llvm-tools 22.*
    - cmake
    - make
    - python
    - numpy
    - ml_dtypes
  run_constraints:
    # The binding serves the release that it was built for.
    - ${{ pin_compatible('pytorch', lower_bound='x.x.x', upper_bound='x.x.x') }}
  ignore_run_exports:
    by_name: [pytorch, libtorch, python_abi]

tests:
  - script:
      - belay --version
      - bash examples/demo.sh
      - belay run --soc ascend950 -X--enable-simt examples/reverse.asc
      - belay new scaled_add
      - belay test scaled_add --soc ascend910b --dtype float32
    files:
      source: [examples/]

about:
  summary: Builds, runs and checks Ascend C operators on an ordinary Linux computer
