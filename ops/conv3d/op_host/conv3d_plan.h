// Cuts a convolution into tiles that fit the cube's memories and the fields of its instructions.
#pragma once

#include <algorithm>

#include "../op_kernel/conv3d_tiling.h"
#include "op_common/op_host/util/math_util.h"

namespace Conv3d {

// The input that `positions` outputs and `taps` places in the window cover.
inline int64_t Reach(const Axis& axis, int64_t positions, int64_t taps) {
  return (positions - 1) * axis.stride + (taps - 1) * axis.dilation + 1;
}

// The window must fit the padded input.
inline int64_t OutputLength(const Axis& axis) {
  return (axis.input + 2 * axis.pad - Reach(axis, 1, axis.window)) / axis.stride + 1;
}

// Fills in the rest from the sizes, windows, strides, pads and dilations.
inline void Plan(Tiling& tiling) {
  using Ops::Base::CeilDiv;
  constexpr int64_t kMaxStride = 63, kMaxWindow = 255, kMaxRowsOfWeights = 4095;
  Axis &h = tiling.h, &w = tiling.w;
  for (Axis* axis : {&tiling.d, &h, &w}) {
    axis->output = OutputLength(*axis);
    axis->taps = axis->window;
    axis->tile = 1;
  }
  const auto pixels = [&] { return Reach(h, h.tile, h.taps) * Reach(w, w.tile, w.taps); };
  const auto suits_fields = [&](const Axis& axis) {
    return axis.window == 1 || std::max(axis.window, axis.dilation) <= kMaxWindow;
  };
  if (!suits_fields(h) || !suits_fields(w) || h.taps * w.taps > kMaxRowsOfWeights ||
      pixels() > kPatchPixels / 2)
    h.taps = w.taps = 1;

  // The largest tile that fits, evened out so that the last is not small.
  const auto grow = [&](Axis& axis, int64_t limit) {
    axis.tile = axis.stride > kMaxStride ? 1 : std::min(axis.output, limit);
    while (pixels() > kPatchPixels) --axis.tile;
    axis.tile = CeilDiv(axis.output, CeilDiv(axis.output, axis.tile));
  };
  grow(w, kMaxPositions);
  if (w.tile == w.output) grow(h, kMaxPositions / w.tile);

  tiling.planesInPatch =
      std::min({tiling.inputPlanes, kPatchPixels / pixels(), kMaxRowsOfWeights / (h.taps * w.taps)});
  tiling.tiles = tiling.batch * tiling.d.output * CeilDiv(h.output, h.tile) * CeilDiv(w.output, w.tile) *
                 CeilDiv(tiling.outputChannels, kMaxChannels);
}

}  // namespace Conv3d
