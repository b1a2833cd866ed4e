#!/bin/bash
# Builds the installer, build_out/custom_opp_*.run, or else the target that is named.
set -euo pipefail
cd "$(dirname "$0")"
cmake -S . --preset=default
cmake --build build_out --target binary "${1:-package}" --parallel "$(nproc)"
