import os
import subprocess

import pytest

# Gives each program 64 zeroed words of device memory, and prints one from each of the first cache lines.
HARNESS = r"""
#pragma once
#include <cstdio>
#include "acl/acl.h"
inline int* start() {
  void* out;
  aclInit(nullptr);
  aclrtSetDevice(0);
  aclrtMalloc(&out, 256, ACL_MEM_MALLOC_HUGE_FIRST);
  aclrtMemset(out, 256, 0, 256);
  return (int*)out;
}
inline void show(int* out, int lines = 1) {
  int words[64];
  aclrtSynchronizeStream(nullptr);
  aclrtMemcpy(words, 256, out, 256, ACL_MEMCPY_DEVICE_TO_HOST);
  for (int line = 0; line < lines; ++line) std::printf("%d ", words[16 * line]);
}
"""


class Project:
    """A user's folder. Its name has a space and Chinese in it, as any user's may."""

    def __init__(self, folder):
        self.folder = folder
        self.write({"harness.h": HARNESS})

    def write(self, files):
        for name, text in files.items():
            file = self.folder / name
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(text if isinstance(text, bytes) else text.encode())

    def start(self, *command, **variables):
        return subprocess.Popen(
            command,
            cwd=self.folder,
            env=os.environ | variables,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            errors="replace",
        )

    def run(self, *command, **variables):
        """The words that a command prints, which must succeed."""
        process = self.start(*command, **variables)
        output, errors = process.communicate()
        assert process.returncode == 0, output + errors
        return output.split()

    def fail(self, *command, status=1, **variables):
        process = self.start(*command, **variables)
        output, errors = process.communicate()
        assert process.returncode == status, output + errors
        return errors

    def cmake(self, *options, **variables):
        self.run("cmake", "-B", "build", *options, **variables)
        self.run("cmake", "--build", "build", **variables)


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path / "my 算子")
