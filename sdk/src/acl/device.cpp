// Devices and contexts.

#include <unistd.h>

#include "entry.h"
#include "runtime/memory.h"
#include "runtime/platform.h"
#include "runtime/rt.h"
#include "securec.h"
#include "support/settings.h"

using namespace belay;

namespace {

constexpr uint32_t kSyncAreaBytes = 4096;

// How many aclrtSetDevice calls no aclrtResetDevice has matched yet.
std::atomic<int> users[kMostDevices];

int64_t attribute(int device, aclrtDevAttr attr) {
  const Chip& chip = current_chip();
  const int64_t has_simt = chip.arch == Arch::Dav3510;
  switch (attr) {
    case ACL_DEV_ATTR_AICPU_CORE_NUM:
    case ACL_DEV_ATTR_IS_VIRTUAL:
      return 0;
    case ACL_DEV_ATTR_AICORE_CORE_NUM:
    case ACL_DEV_ATTR_CUBE_CORE_NUM:
      return chip.cube_cores;
    case ACL_DEV_ATTR_VECTOR_CORE_NUM:
      return chip.vector_cores;
    case ACL_DEV_ATTR_UBUF_PER_VECTOR_CORE:
      return chip.bytes_in(Space::UB);
    case ACL_DEV_ATTR_WARP_SIZE:
      return has_simt * 32;
    case ACL_DEV_ATTR_MAX_THREAD_PER_VECTOR_CORE:
    case ACL_DEV_ATTR_MAX_THREADS_PER_BLOCK:
    case ACL_DEV_ATTR_MAX_BLOCK_DIM_X:
    case ACL_DEV_ATTR_MAX_BLOCK_DIM_Y:
    case ACL_DEV_ATTR_MAX_BLOCK_DIM_Z:
      return has_simt * 2048;
    case ACL_DEV_ATTR_MAX_GRID_DIM_X:
    case ACL_DEV_ATTR_MAX_GRID_DIM_Y:
    case ACL_DEV_ATTR_MAX_GRID_DIM_Z:
    case ACL_DEV_ATTR_MAX_BLOCK_PER_GRID:
      return has_simt * 65535;
    case ACL_DEV_ATTR_TOTAL_GLOBAL_MEM_SIZE:
      return static_cast<int64_t>(global_memory_bytes(chip));
    case ACL_DEV_ATTR_L2_CACHE_SIZE:
      return static_cast<int64_t>(l2_cache_bytes(chip));
    case ACL_DEV_ATTR_PHY_CHIP_ID:
      return device;
    case ACL_DEV_ATTR_NPU_ARCH:
      return static_cast<int64_t>(chip.arch);
  }
  throw StatusError(Status::Unsupported, "Belay does not have device attribute {}", static_cast<int>(attr));
}

// How many cores of a kind the program has asked libraries to use at most, or zero.
std::atomic<uint32_t>& chosen_limit(int device, aclrtDevResLimitType type) {
  static std::atomic<uint32_t> limits[kMostDevices][2];
  return limits[checked_device(device)][type == ACL_RT_DEV_RES_CUBE_CORE];
}

uint32_t cores_of(aclrtDevResLimitType type) {
  return type == ACL_RT_DEV_RES_CUBE_CORE ? current_chip().cube_cores : current_chip().vector_cores;
}

uint32_t core_limit(int device, aclrtDevResLimitType type) {
  const uint32_t chosen = chosen_limit(device, type);
  return chosen != 0 ? chosen : cores_of(type);
}

// Streams and memory outlive the reset, since programs often release them afterwards.
void reset_device(int device, bool force) {
  synchronize_device(checked_device(device));
  if (!force && --users[device] > 0) return;
  users[device] = 0;
  if (has_current_context() && current_context() == Context::primary(device)) set_current_context(nullptr);
}

// Kernels only hand this address back to the runtime; cores synchronise without it.
void* sync_area() {
  static void* const area = allocate_global(kSyncAreaBytes, kSyncAreaBytes, 0);
  return area;
}

}  // namespace

const char* aclrtGetSocName() {
  const char* name = nullptr;
  status_of(__func__, [&] { name = current_chip().name; });
  return name;
}

aclError aclrtGetDeviceCount(uint32_t* count) { return answer(__func__, count, device_count); }

aclError aclrtSetDevice(int32_t deviceId) {
  return status_of(__func__, [&] {
    set_current_context(Context::primary(deviceId).get());
    ++users[deviceId];
  });
}

// Libraries call this to learn whether a device is set, so having none is not worth a message.
aclError aclrtGetDevice(int32_t* deviceId) {
  if (!has_current_context()) return ACL_ERROR_RT_CONTEXT_NULL;
  return answer(__func__, deviceId, [] { return current_context()->device(); });
}

aclError aclrtResetDevice(int32_t deviceId) {
  return status_of(__func__, [&] { reset_device(deviceId, false); });
}

aclError aclrtResetDeviceForce(int32_t deviceId) {
  return status_of(__func__, [&] { reset_device(deviceId, true); });
}

aclError aclrtSynchronizeDevice() {
  return status_of(__func__, [] { synchronize_device(current_context()->device()); });
}

aclError aclrtSynchronizeDeviceWithTimeout(int32_t timeout) {
  return status_of(__func__, [&] { synchronize_device(current_context()->device(), timeout_from(timeout)); });
}

aclError aclrtGetDeviceInfo(uint32_t deviceId, aclrtDevAttr attr, int64_t* value) {
  return answer(__func__, value, [&] { return attribute(checked_device(deviceId), attr); });
}

aclError aclGetDeviceCapability(uint32_t deviceId, aclDeviceInfo deviceInfo, int64_t* value) {
  return answer(__func__, value, [&] {
    constexpr aclrtDevAttr kAttributes[] = {ACL_DEV_ATTR_AICORE_CORE_NUM, ACL_DEV_ATTR_VECTOR_CORE_NUM,
                                            ACL_DEV_ATTR_L2_CACHE_SIZE};
    if (static_cast<size_t>(deviceInfo) >= std::size(kAttributes)) throw Error("deviceInfo is undefined");
    return attribute(checked_device(deviceId), kAttributes[deviceInfo]);
  });
}

aclError aclrtGetDeviceResLimit(int32_t deviceId, aclrtDevResLimitType type, uint32_t* value) {
  return answer(__func__, value, [&] { return core_limit(deviceId, type); });
}

aclError aclrtSetDeviceResLimit(int32_t deviceId, aclrtDevResLimitType type, uint32_t value) {
  return status_of(__func__, [&] {
    if (value > cores_of(type))
      throw Error("the limit is {}, and the chip has {} such cores", value, cores_of(type));
    chosen_limit(deviceId, type) = value;
  });
}

aclError aclrtResetDeviceResLimit(int32_t deviceId) {
  return status_of(__func__, [&] {
    for (const auto type : {ACL_RT_DEV_RES_CUBE_CORE, ACL_RT_DEV_RES_VECTOR_CORE})
      chosen_limit(deviceId, type) = 0;
  });
}

aclError aclrtGetResInCurrentThread(aclrtDevResLimitType type, uint32_t* value) {
  return answer(__func__, value, [&] { return core_limit(current_context()->device(), type); });
}

aclError aclrtQueryDeviceStatus(int32_t deviceId, aclrtDeviceStatus* deviceStatus) {
  return answer(__func__, deviceStatus, [&] {
    checked_device(deviceId);
    return ACL_RT_DEVICE_STATUS_NORMAL;
  });
}

aclError aclrtSetDeviceSatMode(aclrtFloatOverflowMode mode) {
  return status_of(__func__, [&] {
    if (mode != ACL_RT_OVERFLOW_MODE_INFNAN) {
      throw StatusError(Status::Unsupported, "Belay has only ACL_RT_OVERFLOW_MODE_INFNAN");
    }
  });
}

aclError aclrtGetDeviceSatMode(aclrtFloatOverflowMode* mode) {
  return answer(__func__, mode, [] { return ACL_RT_OVERFLOW_MODE_INFNAN; });
}

aclError aclrtDeviceCanAccessPeer(int32_t* canAccessPeer, int32_t deviceId, int32_t peerDeviceId) {
  return answer(__func__, canAccessPeer,
                [&] { return checked_device(deviceId) != checked_device(peerDeviceId); });
}

aclError aclrtDeviceEnablePeerAccess(int32_t peerDeviceId, uint32_t) {
  return status_of(__func__, [&] { checked_device(peerDeviceId); });
}

aclError aclrtDeviceDisablePeerAccess(int32_t peerDeviceId) {
  return status_of(__func__, [&] { checked_device(peerDeviceId); });
}

aclError aclrtDeviceGetBareTgid(int32_t* pid) { return answer(__func__, pid, getpid); }

aclError aclrtGetHardwareSyncAddr(void** addr) { return answer(__func__, addr, sync_area); }

aclError aclrtSetOpWaitTimeout(uint32_t) { return ACL_SUCCESS; }

aclError aclrtSetOpExecuteTimeOut(uint32_t) { return ACL_SUCCESS; }

aclError aclrtCreateContext(aclrtContext* context, int32_t deviceId) {
  return answer(__func__, context, [&] {
    const auto created = Context::create(deviceId);
    set_current_context(created.get());
    return created->handle();
  });
}

aclError aclrtDestroyContext(aclrtContext context) {
  return status_of(__func__, [&] { Handles<Context>::get(context)->destroy(); });
}

aclError aclrtSetCurrentContext(aclrtContext context) {
  return status_of(__func__, [&] { set_current_context(Handles<Context>::get(context).get()); });
}

aclError aclrtGetCurrentContext(aclrtContext* context) {
  if (!has_current_context()) return ACL_ERROR_RT_CONTEXT_NULL;
  return answer(__func__, context, [] { return current_context()->handle(); });
}

aclError aclrtCtxGetCurrentDefaultStream(aclrtStream* stream) {
  return answer(__func__, stream, [] { return current_context()->default_stream()->handle(); });
}

rtError_t rtGetC2cCtrlAddr(uint64_t* addr, uint32_t* len) {
  return status_of(__func__, [&] {
    *non_null(addr, "addr") = reinterpret_cast<uint64_t>(sync_area());
    *non_null(len, "len") = kSyncAreaBytes;
  });
}

rtError_t rtGetSocVersion(char* version, uint32_t maxLen) {
  return status_of(__func__, [&] {
    if (strcpy_s(non_null(version, "version"), maxLen, current_chip().name) != EOK) {
      throw Error("'{}' does not fit in {} bytes", current_chip().name, maxLen);
    }
  });
}

rtError_t rtGetDevice(int32_t* deviceId) { return aclrtGetDevice(deviceId); }

rtError_t rtSetDevice(int32_t deviceId) { return aclrtSetDevice(deviceId); }

rtError_t rtStreamSynchronize(rtStream_t stream) { return aclrtSynchronizeStream(stream); }

rtError_t rtDeviceSynchronize() { return aclrtSynchronizeDevice(); }
