#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <string>

#include "acl/acl.h"
#include "belay/runtime/launch.h"

#define ASSERT_OK(call) ASSERT_EQ(call, ACL_SUCCESS)

namespace belay::testing {

// Succeeds if the status is `expected` and the recent message contains `text`.
inline ::testing::AssertionResult fails(aclError status, aclError expected, const std::string& text) {
  const char* recent = aclGetRecentErrMsg();
  const std::string message = recent != nullptr ? recent : "";
  if (status == expected && message.find(text) != std::string::npos) return ::testing::AssertionSuccess();
  return ::testing::AssertionFailure() << "status " << status << ", message '" << message << "'";
}

class Acl : public ::testing::Test {
 protected:
  void SetUp() override {
    ASSERT_OK(aclrtSetDevice(0));
    ASSERT_OK(aclrtCreateStream(&stream));
  }
  void TearDown() override {
    ASSERT_OK(aclrtDestroyStream(stream));
    ASSERT_OK(aclrtResetDevice(0));
  }

  // Queues `body` as a vector kernel named "probe". It must outlive the launch.
  static int launch(aclrtStream on, uint32_t blocks, const std::function<void()>& body) {
    const KernelEntry entry = [](const void* f) {
      (**static_cast<const std::function<void()>* const*>(f))();
    };
    const auto* argument = &body;
    return launch_kernel({"probe", Arch::Dav2201, 0, 1, nullptr, entry, true}, {blocks}, on, &argument,
                         sizeof(void*));
  }

  aclrtStream stream = nullptr;
};

}  // namespace belay::testing
