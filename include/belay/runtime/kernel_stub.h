// What bisheng rewrites kernels and launches to. `kernel<<<blocks, bytes, stream>>>(x)` makes a PendingLaunch
// and calls the kernel as a function. That function only wraps its body and its arguments in a lambda, and
// hands the lambda to the pending launch.
#pragma once

#include <type_traits>
#include <utility>

#include "belay/device/local_array.h"
#include "belay/device/run_copy.h"
#include "belay/runtime/aicpu_launch.h"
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

  // Runs the kernel before the call returns, without a stream. With `only`, on that kind of core alone.
  static PendingLaunch at_once(uint32_t blocks, const CoreKind* only) { return {blocks, only}; }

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
  PendingLaunch(uint32_t blocks, const CoreKind* only);
  explicit PendingLaunch(Kernel& described);
  void run_at_once(Kernel kernel, const void* arguments) const;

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
  bool at_once_ = false;
  const CoreKind* only_ = nullptr;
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

template <class Body>
void run_body(const void* arguments) {
#ifdef BELAY_SIMT
  const Call call("a SIMT kernel");
  simt::run_threads<Body>(call, simt::launched_threads(call), arguments);
#else
  run_copy<Body>(arguments);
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

// The system's part of the workspace comes first, and the kernel sees what follows it.
#define BELAY_KERNEL_WORKSPACE(workspace)                                              \
  if (workspace != nullptr) {                                                          \
    ::AscendC::SetSysWorkspaceForce((uint8_t*)workspace);                              \
    workspace = (decltype(workspace))::AscendC::GetUserWorkspace((uint8_t*)workspace); \
  }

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
  ::belay::PendingLaunch::submit(                                                                       \
      {__func__, ::belay::Arch{__NPU_ARCH__}, belay_cores.cubes, belay_cores.vectors, belay_cube_entry, \
       belay_entry, BELAY_AUTO_SYNC, ::belay::kExtraUbKibibytes},                                       \
      &belay_body, sizeof belay_body);

#ifdef __DAV_CUBE__
#define BELAY_COMPILING_CUBE true
#else
#define BELAY_COMPILING_CUBE false
#endif

#ifdef __NPU_ARCH__
namespace belay {
// A program runs on the chip that it was compiled for, without being told.
[[maybe_unused]] static const bool kArchitectureIsRegistered = register_architecture(Arch{__NPU_ARCH__});
#ifdef BELAY_CHIP
[[maybe_unused]] static const bool kChipIsRegistered = register_chip(BELAY_CHIP);
#endif
}  // namespace belay
#endif
