#include "routines/demands.h"

#include "belay/device/local_allocation.h"
#include "instructions/limits.h"

namespace belay {
namespace {

// Guess: the 950's routines work in registers, and mostly leave their temporary space alone.
bool uses_temporary_space(const Call& call) {
  return call.core->chip().arch == Arch::Dav2201 && is_vector_core(call);
}

}  // namespace

void expect_multiple(const Call& call, const char* parameter, uint64_t value, uint64_t step) {
  if (value % step == 0) return;
  report(call, Rule::BadParameter, Severity::Warning, "{} is {}, and the reference asks for a multiple of {}",
         parameter, value, step);
}

void expect_temporary_space(const Call& call, const Region& given) {
  if (given.data != nullptr || !uses_temporary_space(call) || unreserved_local(call, Space::UB).bytes != 0)
    return;
  report(call, Rule::Capacity, Severity::Warning,
         "was given no sharedTmpBuffer, and buffers have taken all of UB. Leave free what the routine's "
         "MaxMinTmpSize function asks for");
}

void expect_apart_from_temporary(const Call& call, const Region& given, const char* role, Extent bytes) {
  // How far into the space the card goes is not documented, so only its start counts.
  if (given.data == nullptr || !uses_temporary_space(call) || !bytes.overlaps({given.data, given.data + 1}))
    return;
  report(call, Rule::BadParameter, Severity::Warning,
         "sharedTmpBuffer starts inside {}, which the reference does not allow", role);
}

}  // namespace belay
