// Initialisation, versions, errors, and the helpers that need no device.

#include <bit>
#include <cstdarg>
#include <cstdio>
#include <filesystem>
#include <utility>

#include "entry.h"
#include "runtime/platform.h"
#include "version/asc_devkit_version.h"

using namespace belay;

struct aclDataBuffer {
  void* data;
  size_t size;
};

namespace {

constexpr int kMajor = ASC_DEVKIT_MAJOR;
constexpr int kMinor = ASC_DEVKIT_MINOR;

std::atomic<bool> initialized = false;

std::atomic<int64_t>& option(aclSysParamOpt opt) {
  static std::atomic<int64_t> values[ACL_OPT_ENABLE_KERNEL_EARLY_START + 1];
  if (static_cast<size_t>(opt) >= std::size(values))
    throw Error("there is no option {}", static_cast<int>(opt));
  return values[opt];
}

}  // namespace

// The configuration file sets up dumps and profiling, which Belay does not have.
aclError aclInit(const char* configPath) {
  return status_of(__func__, [&] {
    current_chip();
    if (configPath != nullptr && *configPath != '\0' && !std::filesystem::exists(configPath)) {
      throw StatusError(Status::BadFile, "the configuration file '{}' does not exist", configPath);
    }
    if (initialized.exchange(true)) throw StatusError(Status::AlreadyInitialized, "it was already called");
  });
}

aclError aclFinalize() {
  initialized = false;
  return ACL_SUCCESS;
}

aclError aclrtGetVersion(int32_t* majorVersion, int32_t* minorVersion, int32_t* patchVersion) {
  return status_of(__func__, [&] {
    *non_null(majorVersion, "majorVersion") = kMajor;
    *non_null(minorVersion, "minorVersion") = kMinor;
    *non_null(patchVersion, "patchVersion") = 0;
  });
}

aclError aclsysGetVersionStr(char*, char* versionStr) {
  return status_of(__func__, [&] {
    *fmt::format_to(non_null(versionStr, "versionStr"), "{}.{}.0", kMajor, kMinor) = '\0';
  });
}

aclError aclsysGetVersionNum(char*, int32_t* versionNum) {
  return answer(__func__, versionNum, [] { return kMajor * 10'000'000 + kMinor * 100'000; });
}

aclError aclrtGetRunMode(aclrtRunMode* runMode) {
  return answer(__func__, runMode, [] { return ACL_HOST; });
}

aclError aclrtSetSysParamOpt(aclSysParamOpt opt, int64_t value) {
  return status_of(__func__, [&] { option(opt) = value; });
}

aclError aclrtGetSysParamOpt(aclSysParamOpt opt, int64_t* value) {
  return answer(__func__, value, [&] { return option(opt).load(); });
}

aclError aclrtCtxSetSysParamOpt(aclSysParamOpt opt, int64_t value) { return aclrtSetSysParamOpt(opt, value); }

aclError aclrtCtxGetSysParamOpt(aclSysParamOpt opt, int64_t* value) {
  return aclrtGetSysParamOpt(opt, value);
}

const char* aclGetRecentErrMsg() {
  LastFailure& failure = last_failure();
  return std::exchange(failure.unread, false) ? failure.message.c_str() : nullptr;
}

aclError aclrtGetLastError(aclrtLastErrLevel) {
  return static_cast<aclError>(std::exchange(last_failure().status, Status::Success));
}

aclError aclrtPeekAtLastError(aclrtLastErrLevel) { return static_cast<aclError>(last_failure().status); }

float aclFloat16ToFloat(aclFloat16 value) { return static_cast<float>(std::bit_cast<_Float16>(value)); }

aclFloat16 aclFloatToFloat16(float value) { return std::bit_cast<aclFloat16>(static_cast<_Float16>(value)); }

size_t aclDataTypeSize(aclDataType dataType) {
  switch (dataType) {
    case ACL_DT_UNDEFINED:
    case ACL_STRING:
      return 0;
    case ACL_FLOAT16:
    case ACL_BF16:
    case ACL_INT16:
    case ACL_UINT16:
      return 2;
    case ACL_FLOAT:
    case ACL_INT32:
    case ACL_UINT32:
    case ACL_COMPLEX32:
      return 4;
    case ACL_INT64:
    case ACL_UINT64:
    case ACL_DOUBLE:
    case ACL_COMPLEX64:
      return 8;
    case ACL_COMPLEX128:
      return 16;
    default:
      return 1;
  }
}

aclDataBuffer* aclCreateDataBuffer(void* data, size_t size) { return new aclDataBuffer{data, size}; }

aclError aclUpdateDataBuffer(aclDataBuffer* dataBuffer, void* data, size_t size) {
  return status_of(__func__, [&] { *non_null(dataBuffer, "dataBuffer") = {data, size}; });
}

aclError aclDestroyDataBuffer(const aclDataBuffer* dataBuffer) {
  return status_of(__func__, [&] { delete non_null(dataBuffer, "dataBuffer"); });
}

void* aclGetDataBufferAddr(const aclDataBuffer* dataBuffer) {
  return dataBuffer != nullptr ? dataBuffer->data : nullptr;
}

size_t aclGetDataBufferSizeV2(const aclDataBuffer* dataBuffer) {
  return dataBuffer != nullptr ? dataBuffer->size : 0;
}

void aclAppLog(aclLogLevel level, const char*, const char* file, uint32_t line, const char* format, ...) {
  if (level < ACL_WARNING || format == nullptr) return;
  char text[1024];
  va_list arguments;
  va_start(arguments, format);
  std::vsnprintf(text, sizeof text, format, arguments);
  va_end(arguments);
  std::fprintf(stderr, "%s:%u: %s\n", file, line, text);
}

aclError aclrtGetErrorVerbose(int32_t deviceId, aclrtErrorInfo* errorInfo) {
  return answer(__func__, errorInfo, [&] {
    checked_device(deviceId);
    return aclrtErrorInfo{};
  });
}
