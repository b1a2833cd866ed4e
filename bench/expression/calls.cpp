// Both phases of an aclnn call and the wait for it, as one call from Python.

#include "acl/acl.h"
#include "aclnnop/aclnn_add.h"
#include "aclnnop/aclnn_xdivy.h"

// They come as one argument, since what ctypes spends on each is no part of the work.
struct Tensors {
  aclTensor *a, *b, *out;
};

extern "C" bool call_add(const Tensors& tensors) {
  const auto [a, b, out] = tensors;
  static int64_t one = 1;
  static const aclScalar* const alpha = aclCreateScalar(&one, ACL_INT64);
  uint64_t size = 0;
  aclOpExecutor* executor = nullptr;
  return aclnnAddGetWorkspaceSize(a, b, alpha, out, &size, &executor) == 0 &&
         aclnnAdd(nullptr, size, executor, nullptr) == 0 && aclrtSynchronizeStream(nullptr) == 0;
}

extern "C" bool call_xdivy(const Tensors& tensors) {
  const auto [a, b, out] = tensors;
  uint64_t size = 0;
  aclOpExecutor* executor = nullptr;
  return aclnnXdivyGetWorkspaceSize(a, b, out, &size, &executor) == 0 &&
         aclnnXdivy(nullptr, size, executor, nullptr) == 0 && aclrtSynchronizeStream(nullptr) == 0;
}
