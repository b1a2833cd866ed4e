#pragma once

#include "belay/device/region.h"

namespace belay {

// The part of a workspace that the vendor's libraries keep for themselves.
constexpr uint64_t kSystemWorkspaceBytes = 16 << 20;

// The calling core's system workspace pointer, null until it is set.
uint8_t*& system_workspace(const Call& call);

// Puts every family's registers back to their defaults.
void reset_registers(const Call& call);

// Host time, in the chip's counter ticks.
int64_t system_cycle(const Call& call);

// The 950's small memory that a block's cores share.
void* shared_scalar_buffer(const Call& call);

// Waits until the vector pipe can run a function.
void enter_vector_function(const Call& call);

// For headers that find a fault themselves. `problem` follows the API's name in the report.
void report_bad_parameter(const Call& call, const char* problem);
// `feature` is legal on the card.
[[noreturn]] void abort_unsupported(const Call& call, const char* feature);
[[noreturn]] void abort_uninitialised_buffer(const Call& call);

}  // namespace belay
