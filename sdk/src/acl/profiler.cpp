#include <string_view>

#include "acl/acl_prof.h"
#include "entry.h"

using namespace belay;

namespace {

thread_local uint64_t open_ranges = 0;

}  // namespace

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
