#include <filesystem>
#include <span>
#include <string_view>

#include "acl/acl_prof.h"
#include "entry.h"
#include "trace/process_trace.h"

using namespace belay;

struct aclprofConfig {};

namespace {

std::filesystem::path result_folder;
thread_local uint64_t open_ranges = 0;

}  // namespace

aclError aclprofInit(const char* profilerResultPath, size_t length) {
  return status_of(__func__, [&] {
    result_folder = std::filesystem::absolute(std::string(non_null(profilerResultPath, "the path"), length));
    std::filesystem::create_directories(result_folder);
  });
}

aclError aclprofFinalize() {
  trace_launches(nullptr);
  result_folder.clear();
  return ACL_SUCCESS;
}

aclprofConfig* aclprofCreateConfig(uint32_t* deviceIdList, uint32_t deviceNums, aclprofAicoreMetrics,
                                   const aclprofAicoreEvents*, uint64_t) {
  aclprofConfig* config = nullptr;
  answer(__func__, &config, [&] {
    for (const uint32_t device : std::span(non_null(deviceIdList, "deviceIdList"), deviceNums))
      checked_device(device);
    return new aclprofConfig;
  });
  return config;
}

aclError aclprofDestroyConfig(const aclprofConfig* profilerConfig) {
  return status_of(__func__, [&] { delete non_null(profilerConfig, "profilerConfig"); });
}

aclError aclprofSetConfig(aclprofConfigType, const char* config, size_t) {
  return status_of(__func__, [&] { non_null(config, "config"); });
}

aclError aclprofStart(const aclprofConfig* profilerConfig) {
  return status_of(__func__, [&] {
    non_null(profilerConfig, "profilerConfig");
    if (result_folder.empty()) throw Error("aclprofInit was not called");
    trace_launches((result_folder / "trace_%p.json").c_str());
  });
}

aclError aclprofStop(const aclprofConfig* profilerConfig) {
  return status_of(__func__, [&] {
    non_null(profilerConfig, "profilerConfig");
    trace_launches(nullptr);
  });
}

uint64_t aclprofStr2Id(const char* message) {
  return message != nullptr ? std::hash<std::string_view>()(message) : UINT64_MAX;
}

aclError aclprofRangePushEx(aclprofEventAttributes* attr) {
  return status_of(__func__, [&] {
    non_null(attr, "attr");
    ++open_ranges;
  });
}

aclError aclprofRangePop() {
  return status_of(__func__, [] {
    if (open_ranges == 0) throw Error("this thread has no open range");
    --open_ranges;
  });
}
