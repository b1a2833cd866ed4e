#pragma once

#include <cstddef>
#include <cstdint>

namespace belay {

enum class Arch : uint16_t { Dav2201 = 2201, Dav3510 = 3510 };

enum class CoreKind : uint8_t { Cube, Vector };

// A core's pipes run side by side on the card. Each starts its own instructions in order.
enum class Pipe : uint8_t { S, V, M, MTE1, MTE2, MTE3, FIX };
constexpr int kPipeCount = 7;

// The memories: global memory is shared, the others belong to one core.
enum class Space : uint8_t { UB, L1, L0A, L0B, L0C, BiasTable, FixpipeBuffer, Global };
constexpr int kLocalSpaceCount = 7;

constexpr uint32_t kBlockBytes = 32;
constexpr uint32_t kRepeatBytes = 256;
constexpr uint32_t kBlocksPerRepeat = kRepeatBytes / kBlockBytes;

struct LocalSizes {
  uint32_t kibibytes[kLocalSpaceCount];

  constexpr uint32_t operator[](Space space) const { return kibibytes[static_cast<int>(space)] * 1024; }
  constexpr LocalSizes with_more_ub(uint32_t extra_kibibytes) const {
    LocalSizes sizes = *this;
    sizes.kibibytes[static_cast<int>(Space::UB)] += extra_kibibytes;
    return sizes;
  }
};

// The fixpipe buffers are as large as CATLASS reserves them, which is more than the reference says.
constexpr LocalSizes local_sizes(Arch arch) {
  return arch == Arch::Dav2201 ? LocalSizes{{192, 512, 64, 64, 128, 1, 7}}
                               : LocalSizes{{248, 512, 64, 64, 256, 4, 16}};
}

struct Chip {
  const char* name;    // "Ascend910B1"
  const char* family;  // "ascend910b"
  Arch arch;
  uint32_t cube_cores;
  uint32_t vector_cores;
  LocalSizes local_bytes;

  uint32_t bytes_in(Space space) const { return local_bytes[space]; }
};

// Finds a chip by its name or its family's, in any letter case. Throws an Error that lists the known ones.
const Chip& find_chip(const char* name);
const Chip& default_chip(Arch arch);

const char* name_of(Pipe pipe);
const char* name_of(Space space);

}  // namespace belay
