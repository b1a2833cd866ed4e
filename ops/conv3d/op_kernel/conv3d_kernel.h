// Conv3d as matrix products: each row of the left factor is what the window covers at one output position.
#pragma once

#include "conv3d_tiling.h"
#include "kernel_operator.h"

namespace Conv3d {

using namespace AscendC;

template <class T, class Bias>
class Kernel {
 public:
  __aicore__ inline Kernel(const Tiling& tiling, GM_ADDR x, GM_ADDR filter, GM_ADDR bias, GM_ADDR y)
      : t_(tiling), outputPlanes_(Ceil(tiling.outputChannels, kC0)), hasBias_(bias != nullptr) {
    x_.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(x));
    filter_.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(filter));
    bias_.SetGlobalBuffer(reinterpret_cast<__gm__ Bias*>(bias));
    y_.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(y));
    pipe_.InitBuffer(patches_, 1, kPatchPixels * kC0 * sizeof(T));
    pipe_.InitBuffer(weights_, 2, kMaxDepth * kMaxChannels * sizeof(T));
    pipe_.InitBuffer(biases_, 1, kMaxChannels * sizeof(Bias));
    pipe_.InitBuffer(lefts_, 1, kMaxPositions * kMaxDepth * sizeof(T));
    pipe_.InitBuffer(rights_, 1, kMaxDepth * kMaxChannels * sizeof(T));
    pipe_.InitBuffer(tables_, 1, kMaxChannels * sizeof(float));
    pipe_.InitBuffer(sums_, 1, kMaxPositions * kMaxChannels * sizeof(float));
  }

  __aicore__ inline void Process() {
    const int64_t end = (GetBlockIdx() + 1) * t_.tiles / GetBlockNum();
    for (int64_t i = GetBlockIdx() * t_.tiles / GetBlockNum(); i < end; ++i) Compute(TileAt(i));
  }

 private:
  struct Span {
    int64_t first, size;
  };
  struct Tile {
    int64_t image, depth;
    Span rows, columns, planes;
  };
  // Where a patch lies in the input, its padding included, and where its weights start in the filter.
  struct Patch {
    int64_t depth;
    Span planes, rows, columns;
    int64_t firstWeightRow;
  };

  __aicore__ static inline int64_t Ceil(int64_t value, int64_t unit) { return (value + unit - 1) / unit; }
  __aicore__ static inline int64_t Smaller(int64_t a, int64_t b) { return a < b ? a : b; }

  // Takes the next digit off `index`, as a span of an axis that is cut into pieces.
  __aicore__ static inline Span Next(int64_t& index, int64_t size, int64_t piece) {
    const int64_t first = index % Ceil(size, piece) * piece;
    index /= Ceil(size, piece);
    return {first, Smaller(piece, size - first)};
  }

  __aicore__ static inline Span Under(const Axis& axis, Span outputs, int64_t tap) {
    return {outputs.first * axis.stride - axis.pad + tap * axis.dilation,
            (outputs.size - 1) * axis.stride + (axis.taps - 1) * axis.dilation + 1};
  }

  __aicore__ static inline Span Inside(const Axis& axis, Span span) {
    const int64_t first = span.first < 0 ? 0 : span.first;
    return {first, Smaller(span.first + span.size, axis.input) - first};
  }

  // Sizes are in blocks. A gap that its field cannot hold is crossed row by row.
  __aicore__ static inline void CopyRows(const LocalTensor<T>& to, const GlobalTensor<T>& from, int64_t rows,
                                         int64_t length, int64_t toStep, int64_t fromStep) {
    const bool isOneCopy = fromStep - length <= UINT16_MAX && rows <= 4095;
    const DataCopyParams params(isOneCopy ? rows : 1, length, fromStep - length, toStep - length);
    for (int64_t row = 0; row < (isOneCopy ? 1 : rows); ++row)
      DataCopy(to[row * toStep * kC0], from[row * fromStep * kC0], params);
  }

  template <class U>
  __aicore__ static inline void Clear(const LocalTensor<U>& tensor, int64_t blocks) {
    InitConstValue(tensor, InitConstValueParams<U>(1, blocks, 0, U(0)));
    PipeBarrier<PIPE_MTE2>();
  }

  __aicore__ inline Tile TileAt(int64_t index) const {
    Tile tile;
    tile.planes = Next(index, outputPlanes_, kMaxChannels / kC0);
    tile.columns = Next(index, t_.w.output, t_.w.tile);
    tile.rows = Next(index, t_.h.output, t_.h.tile);
    tile.depth = Next(index, t_.d.output, 1).first;
    tile.image = index;
    return tile;
  }

  __aicore__ inline void Compute(const Tile& tile) {
    LocalTensor<float> table = LoadBias(tile.planes);
    LocalTensor<float> sums = sums_.AllocTensor<float>();
    isFirst_ = true;
    for (int64_t z = 0; z < t_.d.window; ++z) {
      const int64_t depth = tile.depth * t_.d.stride - t_.d.pad + z * t_.d.dilation;
      // Padding adds nothing, but one product must run to bring in the bias.
      if ((depth < 0 || depth >= t_.d.input) && !(isFirst_ && z + 1 == t_.d.window)) continue;
      for (int64_t plane = 0; plane < t_.inputPlanes; plane += t_.planesInPatch) {
        for (int64_t tap = 0; tap < t_.h.window * t_.w.window; tap += t_.h.taps * t_.w.taps) {
          Accumulate(tile,
                     {depth,
                      {plane, Smaller(t_.planesInPatch, t_.inputPlanes - plane)},
                      Under(t_.h, tile.rows, tap / t_.w.window),
                      Under(t_.w, tile.columns, tap % t_.w.window),
                      (z * t_.inputPlanes + plane) * t_.h.window * t_.w.window + tap},
                     sums, table);
        }
      }
    }
    tables_.FreeTensor(table);
    sums_.EnQue(sums);
    Store(tile);
  }

  __aicore__ inline LocalTensor<float> LoadBias(Span planes) {
    LocalTensor<Bias> bias = biases_.AllocTensor<Bias>();
    Clear(bias, kMaxChannels * sizeof(Bias) / ONE_BLK_SIZE);
    const int64_t channels = Smaller(planes.size * kC0, t_.outputChannels - planes.first * kC0);
    if (hasBias_)
      DataCopy(bias, bias_[planes.first * kC0], Nd2NzParams(1, 1, channels, 0, channels, 1, 1, 0));
    biases_.EnQue(bias);
    bias = biases_.DeQue<Bias>();
    LocalTensor<float> table = tables_.AllocTensor<float>();
    DataCopy(table, bias,
             DataCopyParams(1, kMaxChannels * sizeof(Bias) / (__NPU_ARCH__ == 3510 ? 32 : 64), 0, 0));
    biases_.FreeTensor(bias);
    tables_.EnQue(table);
    return tables_.DeQue<float>();
  }

  __aicore__ inline LocalTensor<T> LoadPatch(int64_t image, const Patch& patch) {
    LocalTensor<T> local = patches_.AllocTensor<T>();
    const Span rows = Inside(t_.h, patch.rows), columns = Inside(t_.w, patch.columns);
    const bool hasInput = 0 <= patch.depth && patch.depth < t_.d.input && rows.size > 0 && columns.size > 0;
    const int64_t pixels = patch.rows.size * patch.columns.size;
    if (!hasInput || rows.size * columns.size < pixels) Clear(local, patch.planes.size * pixels);
    const int64_t corner =
        (rows.first - patch.rows.first) * patch.columns.size + columns.first - patch.columns.first;
    for (int64_t i = 0; hasInput && i < patch.planes.size; ++i) {
      const int64_t plane = (image * t_.d.input + patch.depth) * t_.inputPlanes + patch.planes.first + i;
      CopyRows(local[(i * pixels + corner) * kC0],
               x_[((plane * t_.h.input + rows.first) * t_.w.input + columns.first) * kC0], rows.size,
               columns.size, patch.columns.size, t_.w.input);
    }
    patches_.EnQue(local);
    return patches_.DeQue<T>();
  }

  // The filter's format is already that of L0B: rows of fractals, each for 16 inputs and all output channels.
  __aicore__ inline LocalTensor<T> LoadWeights(Span planes, int64_t firstRow, int64_t rows, int64_t rowStep) {
    LocalTensor<T> staged = weights_.AllocTensor<T>();
    CopyRows(staged, filter_[(firstRow * outputPlanes_ + planes.first) * kC0 * kC0], rows, planes.size * kC0,
             planes.size * kC0, rowStep * outputPlanes_ * kC0);
    weights_.EnQue(staged);
    staged = weights_.DeQue<T>();
    LocalTensor<T> right = rights_.AllocTensor<T>();
    LoadData(right, staged, LoadData2DParams(0, rows * planes.size, 1, 0, 0, false, 0));
    weights_.FreeTensor(staged);
    rights_.EnQue(right);
    return rights_.DeQue<T>();
  }

  __aicore__ inline void Accumulate(const Tile& tile, const Patch& patch, const LocalTensor<float>& sums,
                                    const LocalTensor<float>& table) {
    LocalTensor<T> image = LoadPatch(tile.image, patch);
    LoadData3DParamsV2<T> unfold;
    unfold.l1H = patch.rows.size;
    unfold.l1W = patch.columns.size;
    unfold.channelSize = patch.planes.size * kC0;
    unfold.mExtension = tile.rows.size * tile.columns.size;
    // Where there is no second position or tap, a step too large for its field is never taken.
    unfold.strideH = t_.h.tile > 1 ? t_.h.stride : 1;
    unfold.strideW = t_.w.tile > 1 ? t_.w.stride : 1;
    unfold.dilationFilterH = t_.h.taps > 1 ? t_.h.dilation : 1;
    unfold.dilationFilterW = t_.w.taps > 1 ? t_.w.dilation : 1;
    unfold.filterH = t_.h.taps;
    unfold.filterW = t_.w.taps;

    const int64_t taps = t_.h.taps * t_.w.taps, rowStep = t_.h.window * t_.w.window / taps;
    const int64_t rows = patch.planes.size * taps;
    // A product that takes whole lines of the window needs the fewest lines of the patch.
    const int64_t line = t_.w.taps * kC0 <= kMaxDepth ? t_.w.taps : 1;
    const int64_t rowsAtOnce = line * Ceil(rows / line, Ceil(rows / line, kMaxDepth / kC0 / line));
    for (int64_t row = 0; row < rows; row += rowsAtOnce) {
      unfold.kStartPt = row * kC0;
      unfold.kExtension = Smaller(rowsAtOnce, rows - row) * kC0;
      LocalTensor<T> left = lefts_.AllocTensor<T>();
      LoadData(left, image, unfold);
      lefts_.EnQue(left);
      left = lefts_.DeQue<T>();
      LocalTensor<T> right =
          LoadWeights(tile.planes, patch.firstWeightRow + row * rowStep, unfold.kExtension / kC0, rowStep);
      // A single row would be taken for a vector, which has another layout.
      const MmadParams product(unfold.mExtension > 1 ? unfold.mExtension : 2, tile.planes.size * kC0,
                               unfold.kExtension, 0, false, false);
      isFirst_ ? Mmad(sums, left, right, table, product) : Mmad(sums, left, right, product);
      PipeBarrier<PIPE_M>();
      isFirst_ = false;
      lefts_.FreeTensor(left);
      rights_.FreeTensor(right);
    }
    patches_.FreeTensor(image);
  }

  __aicore__ inline void Store(const Tile& tile) {
    LocalTensor<float> sums = sums_.DeQue<float>();
    const int64_t positions = tile.rows.size * tile.columns.size, planeSize = t_.h.output * t_.w.output;
    const int64_t plane = (tile.image * t_.d.output + tile.depth) * outputPlanes_ + tile.planes.first;
    FixpipeParamsV220 params(tile.planes.size * kC0, positions, Ceil(positions, BLOCK_CUBE) * BLOCK_CUBE,
                             planeSize, false);
    params.quantPre = IsSameType<T, half>::value ? QuantMode_t::F322F16 : QuantMode_t::F322BF16;
    Fixpipe<T, float, CFG_NZ>(
        y_[(plane * planeSize + tile.rows.first * t_.w.output + tile.columns.first) * kC0], sums, params);
    sums_.FreeTensor(sums);
  }

  const Tiling& t_;
  const int64_t outputPlanes_;
  const bool hasBias_;
  bool isFirst_ = true;
  TPipe pipe_;
  TQue<TPosition::A1, 1> patches_;
  TQue<TPosition::B1, 1> weights_;
  TQue<TPosition::C1, 1> biases_;
  TQue<TPosition::A2, 1> lefts_;
  TQue<TPosition::B2, 1> rights_;
  TQue<TPosition::C2, 1> tables_;
  TQue<TPosition::CO1, 1> sums_;
  GlobalTensor<T> x_, filter_, y_;
  GlobalTensor<Bias> bias_;
};

}  // namespace Conv3d
