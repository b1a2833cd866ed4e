#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace belay {

// The cube's formats, numbered as aclFormat and ge::Format number them.
enum class TiledFormat : uint8_t {
  NC1HWC0 = 3,
  FractalZ = 4,
  FractalNZ = 29,
  NDC1HWC0 = 32,
  FractalZ3D = 33
};

bool is_tiled_format(int64_t format);

// Where a tiled format puts the elements of a row-major tensor: NCHW, NCDHW, or a batch of matrices.
class TiledLayout {
 public:
  // `c0` is the innermost tile's length. Throws an Error if the format does not suit the shape's rank.
  TiledLayout(TiledFormat format, std::span<const int64_t> shape, uint32_t element_bytes, uint32_t c0 = 16);

  TiledFormat format() const { return format_; }
  const std::vector<int64_t>& storage_shape() const { return storage_shape_; }
  uint64_t storage_bytes() const { return storage_bytes_; }

  // Padding is written as zeros.
  void pack(const void* logical, void* storage) const;
  void unpack(const void* storage, void* logical) const;

 private:
  // One logical axis. Strides are in bytes.
  struct Axis {
    int64_t size;
    int64_t tile = 1;
    int64_t logical_stride = 0;
    int64_t between_tiles = 0;
    int64_t within_tile = 0;
  };

  void copy(std::byte* to, const std::byte* from, bool packing) const;

  TiledFormat format_;
  uint32_t element_bytes_;
  std::vector<Axis> axes_;
  std::vector<int64_t> storage_shape_;
  uint64_t storage_bytes_;
};

}  // namespace belay
