// What bisheng rewrites kernels and launches to. `kernel<<<blocks, bytes, stream>>>(x)` makes a PendingLaunch
// and calls the kernel as a function. That function only wraps its body and its arguments in a lambda, and
// hands the lambda to the pending launch.
#pragma once

#include <type_traits>
#include <utility>

#include "belay/device/local_allocation.h"
#include "belay/runtime/launch.h"

namespace belay {

// A launch that waits, on this thread and to the end of the statement, to be told its kernel.
class PendingLaunch {
 public:
  static PendingLaunch simd(uint32_t blocks, uint32_t dynamic_ub_bytes = 0, void* stream = nullptr) {
    return {Grid{blocks, dynamic_ub_bytes, {}, {}}, stream};
  }
  // In older programs the second value is a pointer that was always null.
  template <class Null, std::enable_if_t<!std::is_convertible_v<Null, uint32_t>, int> = 0>
  static PendingLaunch simd(uint32_t blocks, Null, void* stream = nullptr) {
    return simd(blocks, 0, stream);
  }

  template <class Blocks, class Threads, class Bytes = uint32_t>
  static PendingLaunch simt(const Blocks& blocks, const Threads& threads, Bytes dynamic_ub_bytes = 0,
                            void* stream = nullptr) {
    const Extent3 grid = extent_of(blocks);
    return {Grid{grid.x * grid.y * grid.z, static_cast<uint32_t>(dynamic_ub_bytes), grid, extent_of(threads)},
            stream};
  }

  // Launches nothing, and learns which kernel is called.
  static PendingLaunch describing(Kernel& kernel) { return PendingLaunch(kernel); }

  PendingLaunch(const PendingLaunch&) = delete;
  PendingLaunch& operator=(const PendingLaunch&) = delete;
  ~PendingLaunch();

  // The aclError of this thread's latest launch.
  static int last_status();

  // Launches the kernel. Called from a core, as by an operator's entry point, it runs the kernel there.
  static void submit(const Kernel& kernel, const void* arguments, size_t argument_bytes);

 private:
  PendingLaunch(const Grid& grid, void* stream);
  explicit PendingLaunch(Kernel& described);

  template <class Size>
  static Extent3 extent_of(const Size& size) {
    if constexpr (std::is_class_v<Size>) {
      return {size.x, size.y, size.z};
    } else {
      return {static_cast<uint32_t>(size), 1, 1};
    }
  }

  Grid grid_{};
  void* stream_ = nullptr;
  Kernel* described_ = nullptr;
  PendingLaunch* outer_;  // An argument of one launch may come from a function that makes another.
};

// A kernel's body as compiled for the cube, when the rest of its file was compiled for the vector core.
struct CubeHalf {
  const char* signature;
  uint64_t unit;  // Tells apart static kernels with one name.
  KernelEntry entry;
  size_t argument_bytes;
};
KernelEntry find_cube_entry(const CubeHalf* first, const CubeHalf* last, const CubeHalf& wanted);

// Each core, or each thread of a SIMT kernel, gets its own copy of the arguments, which the kernel may
// change.
template <class Body>
void run_body(const void* arguments) {
  const auto run = [arguments] {
    alignas(Body) unsigned char copy[sizeof(Body)];
    __builtin_memcpy(copy, arguments, sizeof(Body));
    (*reinterpret_cast<Body*>(copy))();
  };
#ifdef BELAY_SIMT
  const Call call("a SIMT kernel");
  simt::run_threads(call, simt::launched_threads(call), run);
#else
  run();
#endif
}

// The cores that KERNEL_TASK_TYPE lines have asked for. The line of highest rank counts.
struct DeclaredCores {
  int rank;
  uint8_t cubes;
  uint8_t vectors;
};
template <class Tag>
inline DeclaredCores declared_cores{};
template <class Tag, int kRank, int kCubes, int kVectors>
inline const bool cores_are_declared =
    kRank > declared_cores<Tag>.rank && (declared_cores<Tag> = {kRank, kCubes, kVectors}, true);

template <class... Values>
void ignore_pack(const Values&...) {}

// The legacy build takes every device address as void*, whatever the kernel's parameter points to.
struct AnyPointer {
  template <class T>
  operator T*() const {
    return static_cast<T*>(address);
  }
  void* address;
};
template <class T>
struct AddressOrValue : AnyPointer {
  operator const T&() const { return *static_cast<const T*>(address); }
};
template <class T>
decltype(auto) legacy_argument(T&& value) {
  using Pointee = std::remove_cv_t<std::remove_pointer_t<std::decay_t<T>>>;
  if constexpr (!std::is_pointer_v<std::decay_t<T>>) {
    return std::forward<T>(value);
  } else if constexpr (std::is_class_v<Pointee>) {
    return AddressOrValue<Pointee>{{const_cast<Pointee*>(value)}};
  } else {
    return AnyPointer{const_cast<Pointee*>(value)};
  }
}

// What `__ubuf__ T name[N]` is bound to. The lambda's type stands for the declaration.
template <Space kSpace, class Declaration>
struct StaticArray {
  template <class Array>
  BELAY_API operator Array&() const {
    static char key;
    return *reinterpret_cast<Array*>(reserve_static("a static array", kSpace, &key, sizeof(Array)));
  }
};
template <Space kSpace, class Declaration>
StaticArray<kSpace, Declaration> static_array(Declaration) {
  return {};
}

// What `extern __ubuf__ T name[]` is bound to.
struct DynamicArray {
  template <class Array>
  BELAY_API operator Array&() const {
    return *reinterpret_cast<Array*>(dynamic_ub("an extern __ubuf__ array"));
  }
};

// Reads parameters that are laid out as the members of a struct. Without bytes, all are zero.
class ArgumentReader {
 public:
  explicit ArgumentReader(const void* bytes) : bytes_(static_cast<const char*>(bytes)) {}

  template <class T>
  T next() {
    alignas(T) unsigned char value[sizeof(T)] = {};
    offset_ = (offset_ + alignof(T) - 1) / alignof(T) * alignof(T) + sizeof(T);
    if (bytes_ != nullptr) __builtin_memcpy(value, bytes_ + offset_ - sizeof(T), sizeof(T));
    return *reinterpret_cast<T*>(value);
  }

 private:
  const char* bytes_;
  size_t offset_ = 0;
};

template <class... Parameters>
void call_with_packed(void (*function)(Parameters...), const void* arguments) {
  // Unlike a call, braces evaluate from left to right.
  struct InOrder {
    InOrder(void (*function)(Parameters...), std::decay_t<Parameters>... values) { function(values...); }
  };
  [[maybe_unused]] ArgumentReader reader(arguments);
  InOrder{function, reader.next<std::decay_t<Parameters>>()...};
}

// Describes the kernel that `entry` calls, as one that starts in `entry` itself.
Kernel describe_kernel(KernelEntry entry);

}  // namespace belay

// The linker gathers the cube halves of a program or a library between these two.
extern "C" __attribute__((weak, visibility("hidden"))) const belay::CubeHalf __start_belay_cube_halves[];
extern "C" __attribute__((weak, visibility("hidden"))) const belay::CubeHalf __stop_belay_cube_halves[];

// bisheng defines BELAY_UNIT, BELAY_AUTO_SYNC and BELAY_CUBE_HALF for each compilation.
#define BELAY_KERNEL_BEGIN(cubes, vectors)                                                  \
  struct BelayKernel;                                                                       \
  [[maybe_unused]] constexpr ::belay::DeclaredCores belay_default_cores{0, cubes, vectors}; \
  auto belay_body =

#define BELAY_KERNEL_CORES(rank, cubes, vectors) \
  (void)::belay::cores_are_declared<BelayKernel, rank, cubes, vectors>

#define BELAY_KERNEL_WORKSPACE(workspace) ::AscendC::SetSysWorkspaceForce((uint8_t*)(workspace))

#define BELAY_KERNEL_END BELAY_KERNEL_END_FOR(BELAY_CUBE_HALF)
#define BELAY_KERNEL_END_FOR(cube_half) BELAY_KERNEL_END_PASTED(cube_half)
#define BELAY_KERNEL_END_PASTED(cube_half) BELAY_KERNEL_END_##cube_half

#define BELAY_KERNEL_END_true                                                                            \
  __attribute__((used, retain, section("belay_cube_halves"))) static const ::belay::CubeHalf belay_half{ \
      __PRETTY_FUNCTION__, BELAY_UNIT, &::belay::run_body<decltype(belay_body)>, sizeof belay_body};

#define BELAY_KERNEL_END_false                                                                          \
  const ::belay::DeclaredCores belay_cores = ::belay::declared_cores<BelayKernel>.rank > 0              \
                                                 ? ::belay::declared_cores<BelayKernel>                 \
                                                 : belay_default_cores;                                 \
  constexpr ::belay::KernelEntry belay_entry = &::belay::run_body<decltype(belay_body)>;                \
  static const ::belay::KernelEntry belay_cube_entry =                                                  \
      belay_cores.cubes == 0 || BELAY_COMPILING_CUBE                                                    \
          ? belay_entry                                                                                 \
          : ::belay::find_cube_entry(__start_belay_cube_halves, __stop_belay_cube_halves,               \
                                     {__PRETTY_FUNCTION__, BELAY_UNIT, nullptr, sizeof belay_body});    \
  ::belay::PendingLaunch::submit({__func__, ::belay::Arch{__NPU_ARCH__}, belay_cores.cubes,             \
                                  belay_cores.vectors, belay_cube_entry, belay_entry, BELAY_AUTO_SYNC}, \
                                 &belay_body, sizeof belay_body);

#ifdef __DAV_CUBE__
#define BELAY_COMPILING_CUBE true
#else
#define BELAY_COMPILING_CUBE false
#endif

// Makes a shared object yield the given __global__ function as a belay::Kernel.
#define BELAY_EXPORT_KERNEL(...)                                                                             \
  extern "C" __attribute__((visibility("default"))) void belay_describe_kernel(::belay::Kernel* kernel) {    \
    *kernel =                                                                                                \
        ::belay::describe_kernel([](const void* bytes) { ::belay::call_with_packed(&__VA_ARGS__, bytes); }); \
  }

#ifdef __NPU_ARCH__
namespace belay {
// A program runs on the chip that it was compiled for, without being told.
[[maybe_unused]] static const bool kArchitectureIsRegistered = register_architecture(Arch{__NPU_ARCH__});
}  // namespace belay
#endif
