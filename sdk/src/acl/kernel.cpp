// Kernels that are loaded from a binary and launched by handle.

#include <elf.h>
#include <cstring>

#include <algorithm>
#include <span>

#include "belay/runtime/kernel_export.h"
#include "compiler/cache.h"
#include "compiler/kernel_library.h"
#include "entry.h"
#include "runtime/memory.h"
#include "runtime/run.h"
#include "support/files.h"

using namespace belay;

namespace {

using Bytes = std::vector<std::byte>;

Bytes copy_of(const void* data, size_t size, const char* name) {
  const auto* first = static_cast<const std::byte*>(size == 0 ? data : non_null(data, name));
  return {first, first + size};
}

struct Function : ExportedKernel {
  static constexpr const char* kNoun = "kernel function";
};

struct Binary : KernelBinary {
  static constexpr const char* kNoun = "binary";
  using KernelBinary::KernelBinary;
};

struct Argument {
  Bytes bytes;
  bool by_address = false;  // The kernel gets the address of a copy in device memory.
};

struct ArgumentList {
  static constexpr const char* kNoun = "argument list";

  // A parameter's handle is its position, counted from 1.
  void append(Argument argument, aclrtParamHandle* handle) {
    non_null(handle, "paramHandle");
    arguments.push_back(std::move(argument));
    *handle = reinterpret_cast<void*>(arguments.size());
  }

  Argument& at(aclrtParamHandle handle) {
    const uintptr_t index = reinterpret_cast<uintptr_t>(handle) - 1;
    if (index >= arguments.size()) throw Error("parameter {} is not in this argument list", handle);
    return arguments[index];
  }

  std::vector<Argument> arguments;
};

// The loader would crash on a file that was cut short. Its table of sections comes last.
bool is_whole_elf_file(std::string_view content) {
  Elf64_Ehdr header;
  if (content.size() < sizeof header || !content.starts_with(ELFMAG)) return false;
  std::memcpy(&header, content.data(), sizeof header);
  return header.e_shoff <= content.size() &&
         uint64_t{header.e_shnum} * header.e_shentsize <= content.size() - header.e_shoff;
}

void* load(std::string_view content) {
  if (!is_whole_elf_file(content))
    throw Error("these {} bytes are not a whole kernel binary", content.size());
  // Through a file that outlives the process, so that reports can read its line tables.
  const auto folder = cached_folder({"binary", digest(content)}, [&](const std::filesystem::path& into) {
    write_file(into / "kernels.so", content);
    return std::vector<std::filesystem::path>();
  });
  return Handles<Binary>::add(std::make_shared<Binary>(folder / "kernels.so"));
}

Grid grid_of(uint32_t blocks, const aclrtLaunchKernelCfg* config) {
  Grid grid{blocks};
  for (size_t index = 0; config != nullptr && index < config->numAttrs; ++index) {
    const aclrtLaunchKernelAttr& attribute = non_null(config->attrs, "attrs")[index];
    if (attribute.id == ACL_RT_LAUNCH_KERNEL_ATTR_DYN_UBUF_SIZE)
      grid.dynamic_ub_bytes = attribute.value.dynUBufSize;
    if (attribute.id == ACL_RT_LAUNCH_KERNEL_ATTR_BLOCKDIM_OFFSET && attribute.value.blockDimOffset != 0) {
      throw StatusError(Status::Unsupported, "ACL_RT_LAUNCH_KERNEL_ATTR_BLOCKDIM_OFFSET is not supported");
    }
  }
  return grid;
}

void run(const Function& function, const Grid& grid, const std::vector<Argument>& arguments, int device) {
  Bytes packed;
  std::vector<std::shared_ptr<std::byte>> copies;
  for (size_t index = 0; index < arguments.size(); ++index) {
    const auto& [bytes, by_address] = arguments[index];
    packed.resize(function.parameters[index].offset);
    if (!by_address) {
      packed.insert(packed.end(), bytes.begin(), bytes.end());
      continue;
    }
    std::byte* copy = allocate_device(device, std::max<size_t>(bytes.size(), 1));
    copies.emplace_back(copy, [](std::byte* address) { free_device(address); });
    std::ranges::copy(bytes, copy);
    std::ranges::copy(copy_of(&copy, sizeof copy, "copy"), std::back_inserter(packed));
  }
  run_kernel_now(function.kernel, grid, packed.data());
}

void launch(const Function& function, const Grid& grid, aclrtStream handle, std::vector<Argument> arguments) {
  if (arguments.size() != function.parameter_count) {
    throw Error("kernel {} has {} parameters, and was given {}", function.kernel.name,
                function.parameter_count, arguments.size());
  }
  for (size_t index = 0; index < arguments.size(); ++index) {
    const size_t given = arguments[index].by_address ? sizeof(void*) : arguments[index].bytes.size();
    if (given < function.parameters[index].bytes) {
      throw Error("parameter {} of kernel {} has {} bytes, and was given {}", index, function.kernel.name,
                  function.parameters[index].bytes, given);
    }
  }
  const auto stream = find_stream(handle);
  stream->submit([=, device = stream->device()] { run(function, grid, arguments, device); });
}

// Takes apart parameters that are laid out as a struct, and the data of `places` that follows them.
std::vector<Argument> unpack(const Function& function, const void* data, size_t size,
                             std::span<const aclrtPlaceHolderInfo> places) {
  const Bytes bytes = copy_of(data, size, "the arguments");
  const auto part = [&](size_t offset, size_t end) {
    if (offset > end || end > size) {
      throw Error("kernel {} needs bytes [{}, {}) of its arguments, and was given {}", function.kernel.name,
                  offset, end, size);
    }
    return Bytes(bytes.begin() + offset, bytes.begin() + end);
  };
  std::vector<Argument> arguments;
  for (const auto [offset, length] : std::span(function.parameters, function.parameter_count)) {
    const auto place = std::ranges::find(places, offset, &aclrtPlaceHolderInfo::addrOffset);
    arguments.push_back(place == places.end() ? Argument{part(offset, offset + length)}
                                              : Argument{part(place->dataOffset, size), true});
  }
  return arguments;
}

aclError launch_packed(const char* api, aclrtFuncHandle handle, uint32_t blocks, aclrtStream stream,
                       const aclrtLaunchKernelCfg* config, const void* data, size_t size,
                       const aclrtPlaceHolderInfo* places = nullptr, size_t place_count = 0) {
  return status_of(api, [&] {
    if (place_count != 0) non_null(places, "placeHolderArray");
    const auto function = Handles<Function>::get(handle);
    launch(*function, grid_of(blocks, config), stream, unpack(*function, data, size, {places, place_count}));
  });
}

}  // namespace

aclError aclrtBinaryLoadFromFile(const char* binPath, aclrtBinaryLoadOptions*, aclrtBinHandle* binHandle) {
  return answer(__func__, binHandle, [&] { return load(read_file(non_null(binPath, "binPath"))); });
}

aclError aclrtBinaryLoadFromData(const void* data, size_t length, const aclrtBinaryLoadOptions*,
                                 aclrtBinHandle* binHandle) {
  return answer(__func__, binHandle,
                [&] { return load({static_cast<const char*>(non_null(data, "data")), length}); });
}

aclError aclrtBinaryUnLoad(aclrtBinHandle binHandle) {
  return status_of(__func__, [&] { Handles<Binary>::remove(binHandle); });
}

aclError aclrtBinaryGetFunction(const aclrtBinHandle binHandle, const char* kernelName,
                                aclrtFuncHandle* funcHandle) {
  return answer(__func__, funcHandle, [&] {
    const Function function{Handles<Binary>::get(binHandle)->find(non_null(kernelName, "kernelName"))};
    return Handles<Function>::add(std::make_shared<Function>(function));
  });
}

aclError aclrtGetFunctionName(aclrtFuncHandle funcHandle, uint32_t maxLen, char* name) {
  return status_of(__func__, [&] {
    const char* own = Handles<Function>::get(funcHandle)->kernel.name;
    if (std::strlen(own) >= maxLen) throw Error("'{}' does not fit in {} bytes", own, maxLen);
    std::strcpy(non_null(name, "name"), own);
  });
}

aclError aclrtKernelArgsInit(aclrtFuncHandle funcHandle, aclrtArgsHandle* argsHandle) {
  return answer(__func__, argsHandle, [&] {
    Handles<Function>::get(funcHandle);
    return Handles<ArgumentList>::add(std::make_shared<ArgumentList>());
  });
}

aclError aclrtKernelArgsAppend(aclrtArgsHandle argsHandle, void* param, size_t paramSize,
                               aclrtParamHandle* paramHandle) {
  return status_of(__func__, [&] {
    Handles<ArgumentList>::get(argsHandle)->append({copy_of(param, paramSize, "param")}, paramHandle);
  });
}

aclError aclrtKernelArgsAppendPlaceHolder(aclrtArgsHandle argsHandle, aclrtParamHandle* paramHandle) {
  return status_of(__func__,
                   [&] { Handles<ArgumentList>::get(argsHandle)->append({{}, true}, paramHandle); });
}

aclError aclrtKernelArgsGetPlaceHolderBuffer(aclrtArgsHandle argsHandle, aclrtParamHandle paramHandle,
                                             size_t dataSize, void** bufferAddr) {
  return answer(__func__, bufferAddr, [&] {
    Argument& argument = Handles<ArgumentList>::get(argsHandle)->at(paramHandle);
    if (!argument.by_address) throw Error("the parameter was not made by aclrtKernelArgsAppendPlaceHolder");
    argument.bytes.resize(dataSize);
    return argument.bytes.data();
  });
}

aclError aclrtKernelArgsParaUpdate(aclrtArgsHandle argsHandle, aclrtParamHandle paramHandle, void* param,
                                   size_t paramSize) {
  return status_of(__func__, [&] {
    Bytes& bytes = Handles<ArgumentList>::get(argsHandle)->at(paramHandle).bytes;
    if (paramSize != bytes.size()) throw Error("the parameter has {} bytes, not {}", bytes.size(), paramSize);
    std::ranges::copy(copy_of(param, paramSize, "param"), bytes.begin());
  });
}

// Arguments are laid out at each launch, so there is only the handle to check.
aclError aclrtKernelArgsFinalize(aclrtArgsHandle argsHandle) {
  return status_of(__func__, [&] { Handles<ArgumentList>::get(argsHandle); });
}

aclError aclrtLaunchKernel(aclrtFuncHandle funcHandle, uint32_t numBlocks, const void* argsData,
                           size_t argsSize, aclrtStream stream) {
  return launch_packed(__func__, funcHandle, numBlocks, stream, nullptr, argsData, argsSize);
}

aclError aclrtLaunchKernelV2(aclrtFuncHandle funcHandle, uint32_t numBlocks, const void* argsData,
                             size_t argsSize, aclrtLaunchKernelCfg* cfg, aclrtStream stream) {
  return launch_packed(__func__, funcHandle, numBlocks, stream, cfg, argsData, argsSize);
}

aclError aclrtLaunchKernelWithHostArgs(aclrtFuncHandle funcHandle, uint32_t numBlocks, aclrtStream stream,
                                       aclrtLaunchKernelCfg* cfg, void* hostArgs, size_t argsSize,
                                       aclrtPlaceHolderInfo* placeHolderArray, size_t placeHolderNum) {
  return launch_packed(__func__, funcHandle, numBlocks, stream, cfg, hostArgs, argsSize, placeHolderArray,
                       placeHolderNum);
}

aclError aclrtLaunchKernelWithArgsArray(void* func, uint32_t numBlocks, aclrtStream stream,
                                        aclrtLaunchKernelCfg* cfg, void** args) {
  return status_of(__func__, [&] {
    const auto function = Handles<Function>::get(func);
    std::vector<Argument> arguments;
    for (size_t index = 0; index < function->parameter_count; ++index) {
      arguments.push_back(
          {copy_of(non_null(args, "args")[index], function->parameters[index].bytes, "an argument")});
    }
    launch(*function, grid_of(numBlocks, cfg), stream, std::move(arguments));
  });
}

aclError aclrtLaunchKernelWithConfig(aclrtFuncHandle funcHandle, uint32_t numBlocks, aclrtStream stream,
                                     aclrtLaunchKernelCfg* cfg, aclrtArgsHandle argsHandle, void*) {
  return status_of(__func__, [&] {
    launch(*Handles<Function>::get(funcHandle), grid_of(numBlocks, cfg), stream,
           Handles<ArgumentList>::get(argsHandle)->arguments);
  });
}
