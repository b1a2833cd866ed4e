// Each kernel in this folder is its own corrected twin, unless it is told to be `faulty`. A comment such as
// "error: pipe-race" stands above the line that must then be reported.
//
//   belay run races.asc -- KERNEL faulty|correct
#pragma once

#include <cstdio>
#include <map>
#include <string>
#include <vector>

#include "acl/acl.h"
#include "kernel_operator.h"

using namespace AscendC;

constexpr uint32_t kTile = 256;
constexpr uint32_t kTileBytes = kTile * sizeof(float);

template <class T = float>
__aicore__ inline GlobalTensor<T> global(GM_ADDR address) {
  GlobalTensor<T> tensor;
  tensor.SetGlobalBuffer((__gm__ T*)address);
  return tensor;
}

template <class T = float>
__aicore__ inline LocalTensor<T> tile(uint32_t number, uint32_t length = kTile) {
  return {TPosition::VECCALC, number * kTileBytes, length};
}

template <HardEvent event>
__aicore__ inline void order() {
  SetFlag<event>(EVENT_ID0);
  WaitFlag<event>(EVENT_ID0);
}

// Unwritten.
inline GM_ADDR allocate(size_t bytes) {
  void* data = nullptr;
  aclrtMalloc(&data, bytes, ACL_MEM_MALLOC_HUGE_FIRST);
  return static_cast<GM_ADDR>(data);
}

inline GM_ADDR zeros(size_t bytes) {
  GM_ADDR data = allocate(bytes);
  aclrtMemset(data, bytes, 0, bytes);
  return data;
}

struct Case {
  using Launch = void (*)(bool faulty);
  Case(const char* name, Launch launch) { all()[name] = launch; }

  static std::map<std::string, Launch>& all() {
    static std::map<std::string, Launch> cases;
    return cases;
  }
};

// The arguments after `blocks` come before `faulty`, which they may use.
#define CASE(kernel, blocks, ...)   \
  const Case kernel##_case(#kernel, \
                           [](bool faulty) { kernel<<<blocks, nullptr, nullptr>>>(__VA_ARGS__, faulty); })

int main(int argc, char** argv) {
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  aclInit(nullptr);
  aclrtSetDevice(0);
  for (size_t i = 0; i + 1 < arguments.size(); i += 2) {
    Case::all().at(arguments[i])(arguments[i + 1] == "faulty");
    std::printf("synchronise %s\n", aclrtSynchronizeDevice() == ACL_SUCCESS ? "succeeded" : "failed");
  }
  return arguments.size() % 2 == 1 ? std::stoi(arguments.back()) : 0;
}
