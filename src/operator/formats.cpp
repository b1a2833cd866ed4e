#include "operator/formats.h"

#include "belay/operator/data_type.h"
#include "belay/support/arithmetic.h"

namespace belay {

ge::Format origin_format(ge::Format format) {
  switch (primary_format(format)) {
    case ge::FORMAT_NC1HWC0:
    case ge::FORMAT_FRACTAL_Z:
      return ge::FORMAT_NCHW;
    case ge::FORMAT_NDC1HWC0:
    case ge::FORMAT_FRACTAL_Z_3D:
      return ge::FORMAT_NCDHW;
    default:
      return is_plain(format) ? format : ge::FORMAT_ND;
  }
}

gert::Shape blocked_shape(const gert::Shape& shape, ge::Format format, ge::DataType dtype) {
  constexpr int64_t kFractal = 16;
  const int64_t c0 = bits_of(dtype) == 4 ? 64 : bits_of(dtype) == 8 ? 32 : 16;
  const size_t rank = shape.GetDimNum();
  const ge::Format primary = primary_format(format);
  if (primary == ge::FORMAT_NC1HWC0 && rank == 4)
    return {shape[0], ceil_div(shape[1], c0), shape[2], shape[3], c0};
  if (primary == ge::FORMAT_NDC1HWC0 && rank == 5)
    return {shape[0], shape[2], ceil_div(shape[1], c0), shape[3], shape[4], c0};
  if ((primary == ge::FORMAT_FRACTAL_Z && rank == 4) || (primary == ge::FORMAT_FRACTAL_Z_3D && rank == 5)) {
    int64_t rows = ceil_div(shape[1], c0);
    for (size_t axis = 2; axis < rank; ++axis) rows *= shape[axis];
    return {rows, ceil_div(shape[0], kFractal), kFractal, c0};
  }
  gert::Shape blocks = shape;
  if (primary == ge::FORMAT_FRACTAL_NZ && rank >= 2) {
    blocks.SetDimNum(rank - 2);
    blocks.AppendDim(ceil_div(shape[rank - 1], c0)).AppendDim(ceil_div(shape[rank - 2], kFractal));
    blocks.AppendDim(kFractal).AppendDim(c0);
  }
  return blocks;
}

}  // namespace belay
