# A GitHub Actions workflow for a project of Ascend C kernels: copy it to .github/workflows/.
# Set the repository variable BELAY_REPOSITORY to the owner/name that you take Belay from, and BELAY_REF to a
# tag or commit of it.
name: kernels
on: [push, pull_request]
permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    strategy:
      matrix:
        arch: [dav-2201, dav-3510]
    steps:
      - uses: actions/checkout@v4

      - id: toolkit
        uses: actions/cache@v4
        with:
          key: belay-${{ runner.arch }}-${{ vars.BELAY_REF }}
          path: |
            ~/belay
            ~/.cache/belay/environments

      - if: steps.toolkit.outputs.cache-hit != 'true'
        uses: actions/checkout@v4
        with:
          repository: ${{ vars.BELAY_REPOSITORY }}
          ref: ${{ vars.BELAY_REF }}
          path: belay-source

      - if: steps.toolkit.outputs.cache-hit != 'true'
        name: Install Belay
        run: |
          belay-source/dev build
          cmake --install belay-source/build --prefix ~/belay

      # An error that the checks find fails the step, even if the numbers are right.
      - name: Build and check
        env:
          ARCH: ${{ matrix.arch }}
        run: |
          # shellcheck source=/dev/null
          source ~/belay/set_env.sh
          cmake -B build -DCMAKE_ASC_ARCHITECTURES="$ARCH"
          cmake --build build --parallel
          belay run --report findings.json -- ctest --test-dir build --output-on-failure

      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: findings-${{ matrix.arch }}
          path: findings.json
