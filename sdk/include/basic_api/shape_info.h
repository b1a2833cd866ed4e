// The optional description that a tensor carries for the high-level library.
#pragma once

#include <cstdint>

namespace AscendC {

constexpr int32_t K_MAX_DIM = 8;

enum class DataFormat : uint8_t { ND, NZ, NCHW, NC1HWC0, NHWC, NCDHW, NDC1HWC0, FRACTAL_Z_3D };

struct ShapeInfo {
  ShapeInfo() {}
  ShapeInfo(uint8_t rank, const uint32_t extents[], uint8_t originalRank, const uint32_t originalExtents[],
            DataFormat format)
      : shapeDim(rank), originalShapeDim(originalRank), dataFormat(format) {
    for (int axis = 0; axis < K_MAX_DIM; ++axis) {
      shape[axis] = axis < rank ? extents[axis] : 0;
      originalShape[axis] = axis < originalRank ? originalExtents[axis] : 0;
    }
  }
  ShapeInfo(uint8_t rank, const uint32_t extents[], DataFormat format = DataFormat::ND)
      : ShapeInfo(rank, extents, rank, extents, format) {}

  uint8_t shapeDim = 0;
  uint8_t originalShapeDim = 0;
  uint32_t shape[K_MAX_DIM];
  uint32_t originalShape[K_MAX_DIM];
  DataFormat dataFormat = DataFormat::ND;
};

inline int GetShapeSize(const ShapeInfo& info) {
  int size = 1;
  for (int axis = 0; axis < info.shapeDim; ++axis) size *= static_cast<int>(info.shape[axis]);
  return size;
}

}  // namespace AscendC
