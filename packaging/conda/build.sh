#!/usr/bin/env bash
# The toolkit goes into opt/belay, and becomes active with the environment.
set -euo pipefail

toolkit=$PREFIX/opt/belay
common=(-G Ninja -DCMAKE_CXX_COMPILER="$PREFIX/bin/clang++" -DCMAKE_PREFIX_PATH="$PREFIX")
cmake -B package "${common[@]}" -DBUILD_TESTING=OFF
cmake --build package --parallel "$CPU_COUNT"
cmake -S python -B package/torch "${common[@]}" -DPython3_EXECUTABLE="$PREFIX/bin/python" \
  -DBELAY_TOOLKIT_DIR="$PWD/package/toolkit"
cmake --build package/torch
cmake --install package --prefix "$toolkit"

ln -sfn ../.. "$toolkit/llvm"
ln -s ../opt/belay/bin/belay "$PREFIX/bin/belay"
install "$RECIPE_DIR/ld" "$toolkit/bin/ld"
install -D -m 644 "$RECIPE_DIR/activate.sh" "$PREFIX/etc/conda/activate.d/belay.sh"
install -D -m 644 "$RECIPE_DIR/deactivate.sh" "$PREFIX/etc/conda/deactivate.d/belay.sh"
