"""How long a user waits: from an edit to its result, and from starting a program to its result."""

import itertools
import os
import subprocess
import tempfile
from pathlib import Path

from compare import compare

HEADERS = "#include <algorithm>\n#include <cstdint>\n#include <iostream>\n#include <vector>\n"

PLAIN = """
int main() {
  std::vector<float> x(48 * 2048, EDIT), z(x.size());
  std::transform(x.begin(), x.end(), z.begin(), [](float value) { return value + value; });
  std::cout << z.back() << std::endl;
  return z.back() != 2 * x.back();
}
"""

KERNEL = """
#include "acl/acl.h"
#include "kernel_operator.h"
using namespace AscendC;
constexpr int kTile = 2048;

__global__ __vector__ void twice(__gm__ float* x, __gm__ float* z) {
  TPipe pipe;
  TQue<TPosition::VECIN, 1> in;
  TQue<TPosition::VECOUT, 1> out;
  pipe.InitBuffer(in, 1, kTile * sizeof(float));
  pipe.InitBuffer(out, 1, kTile * sizeof(float));
  GlobalTensor<float> source, target;
  source.SetGlobalBuffer(x + GetBlockIdx() * kTile, kTile);
  target.SetGlobalBuffer(z + GetBlockIdx() * kTile, kTile);
  LocalTensor<float> tile = in.AllocTensor<float>();
  DataCopy(tile, source, kTile);
  in.EnQue(tile);
  tile = in.DeQue<float>();
  LocalTensor<float> sum = out.AllocTensor<float>();
  Add(sum, tile, tile, kTile);
  out.EnQue(sum);
  in.FreeTensor(tile);
  sum = out.DeQue<float>();
  DataCopy(target, sum, kTile);
  out.FreeTensor(sum);
}

int main() {
  std::vector<float> x(48 * kTile, EDIT), z(x.size());
  const size_t bytes = x.size() * sizeof(float);
  float *source, *target;
  aclInit(nullptr);
  aclrtSetDevice(0);
  aclrtMalloc((void**)&source, bytes, ACL_MEM_MALLOC_HUGE_FIRST);
  aclrtMalloc((void**)&target, bytes, ACL_MEM_MALLOC_HUGE_FIRST);
  aclrtMemcpy(source, bytes, x.data(), bytes, ACL_MEMCPY_HOST_TO_DEVICE);
  twice<<<48, 0, nullptr>>>(source, target);
  aclrtSynchronizeStream(nullptr);
  aclrtMemcpy(z.data(), bytes, target, bytes, ACL_MEMCPY_DEVICE_TO_HOST);
  std::cout << z.back() << std::endl;
  return z.back() != 2 * x.back();
}
"""

TRIVIAL = "#include <iostream>\nint main() { std::cout << 1 << std::endl; }\n"

edits = itertools.count(1)


def run(*command: str) -> None:
    subprocess.run(command, check=True, capture_output=True)


def edit(name: str, program: str) -> str:
    Path(name).write_text(HEADERS + program.replace("EDIT", f"{next(edits)}.0f"))
    return name


def main() -> None:
    clang = [f"{os.environ['ASCEND_HOME_PATH']}/llvm/bin/clang++", "-O2", "-fuse-ld=lld"]
    compare(
        "edit to result, one kernel",
        lambda: run(*clang, edit("plain.cpp", PLAIN), "-o", "plain"),
        lambda: run("belay", "run", edit("kernel.asc", KERNEL)),
    )
    Path("trivial.cpp").write_text(TRIVIAL)
    run(*clang, "trivial.cpp", "-o", "trivial")
    run("bisheng", "--npu-arch=dav-2201", edit("kernel.asc", KERNEL), "-o", "kernel")
    compare("process start to first result, 48 cores", lambda: run("./trivial"), lambda: run("./kernel"))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ["BELAY_CACHE"] = folder
        main()
