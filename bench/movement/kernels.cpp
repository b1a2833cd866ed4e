// One kernel for each family that moves data or looks across lanes. Each streams tiles of 32 by 256 floats
// through queues, as a user's would, and against_torch.py times it beside the same work in PyTorch.

#include <map>
#include <string>

#include "kernel_operator.h"
#include "support/launch.h"

namespace {

using namespace AscendC;
using Floats = LocalTensor<float>;

constexpr uint32_t kRows = 32, kColumns = 256, kTile = kRows * kColumns, kRepeats = kTile / 64;
constexpr uint32_t kShape[] = {kRows, kColumns}, kColumnShape[] = {kRows, 1};

struct Tile {
  Floats y, x, spare;
  LocalTensor<uint32_t> offsets;  // Of the tile's elements, last first.
  GlobalTensor<float> source, result;
};

enum class Loads { Tile, Nothing };

struct Family {
  uint32_t results;  // Floats stored for each tile.
  void (*compute)(const Tile&);
  Loads loads = Loads::Tile;
};

LocalTensor<int32_t> as_ints(const Floats& floats) { return floats.ReinterpretCast<int32_t>(); }
LocalTensor<uint8_t> as_bytes(const Floats& floats) { return floats.ReinterpretCast<uint8_t>(); }

LocalTensor<int8_t> first_bytes(const Floats& floats) {
  LocalTensor<int8_t> bytes = floats.ReinterpretCast<int8_t>();
  bytes.SetSize(kTile);
  return bytes;
}

void load_into_result(const Tile& t, const NdDmaParams<float, 2>& params) {
  PipeBarrier<PIPE_ALL>();
  DataCopy(t.y, t.source, params);
  PipeBarrier<PIPE_ALL>();
}

const std::map<std::string, Family> kFamilies = {
    {"DataCopy", {kTile, [](const Tile& t) { DataCopy(t.y, t.x, kTile); }}},
    {"DataCopyPad",
     {kTile,
      [](const Tile& t) {
        PipeBarrier<PIPE_ALL>();
        DataCopyPad(t.y, t.source, {kRows, 4 * 250, 4 * 6, 0, 0}, {true, 0, 6, 0});
        PipeBarrier<PIPE_ALL>();
      },
      Loads::Nothing}},
    {"atomic add",
     {0,
      [](const Tile& t) {
        PipeBarrier<PIPE_ALL>();
        SetAtomicAdd<float>();
        DataCopy(t.result, t.x, kTile);
        SetAtomicNone();
        PipeBarrier<PIPE_ALL>();
      }}},
    {"NdDma broadcast",
     {kTile,
      [](const Tile& t) { load_into_result(t, {{{0, kColumns}, {1, kColumns}, {kColumns, kRows}}, 0}); },
      Loads::Nothing}},
    {"NdDma transpose",
     {kTile, [](const Tile& t) { load_into_result(t, {{{kColumns, 1}, {1, kRows}, {kRows, kColumns}}, 0}); },
      Loads::Nothing}},
    {"BlockReduceSum", {kTile / 8, [](const Tile& t) { BlockReduceSum(t.y, t.x, kRepeats, 64, 1, 1, 8); }}},
    {"WholeReduceSum", {kRepeats, [](const Tile& t) { WholeReduceSum(t.y, t.x, 64, kRepeats, 1, 1, 8); }}},
    {"WholeReduceMax",
     {2 * kRepeats, [](const Tile& t) { WholeReduceMax(t.y, t.x, 64, kRepeats, 1, 1, 8); }}},
    {"ReduceSum", {1, [](const Tile& t) { ReduceSum(t.y, t.x, t.spare, kTile); }}},
    {"ReduceMax", {2, [](const Tile& t) { ReduceMax(t.y, t.x, t.spare, kTile, true); }}},
    {"Brcb", {kTile, [](const Tile& t) { Brcb(t.y, t.x, kRepeats, {1, 8}); }}},
    {"Gather", {kTile, [](const Tile& t) { Gather(t.y, t.x, t.offsets, 0, kTile); }}},
    {"Scatter", {kTile, [](const Tile& t) { Scatter(t.y, t.x, t.offsets, 0, kTile); }}},
    {"GatherMask",
     {kTile / 2,
      [](const Tile& t) {
        uint64_t kept = 0;
        GatherMask(t.y, t.x, 1, false, 0, {1, kRepeats, 8, 0}, kept);
      }}},
    {"Interleave",
     {kTile, [](const Tile& t) { Interleave(t.y, t.y[kTile / 2], t.x, t.x[kTile / 2], kTile / 2); }}},
    {"TransDataTo5HD",
     {kTile,
      [](const Tile& t) {
        Floats to[16], from[16];
        for (uint32_t i = 0; i < 16; ++i) {
          to[i] = t.y[8 * i];
          from[i] = t.x[kTile / 16 * i];
        }
        TransDataTo5HD(to, from, {false, false, kTile / 128, 16, 1});
      }}},
    {"Sort32", {kTile, [](const Tile& t) { Sort32(t.y, t.x, t.offsets, kTile / 64); }}},
    {"Sort32 and MrgSort",
     {kTile,
      [](const Tile& t) {
        const uint16_t lengths[] = {32, 32, 32, 32};
        Sort32(t.spare, t.x, t.offsets, kTile / 64);
        MrgSort<float>(t.y, {t.spare, t.spare[64], t.spare[128], t.spare[192]},
                       {lengths, false, 15, kTile / 256});
      }}},
    {"Sort", {kTile, [](const Tile& t) { Sort(t.y, t.spare.ReinterpretCast<uint32_t>(), t.x, kTile); }}},
    {"TopK",
     {8 * kRows,
      [](const Tile& t) { TopK(t.y, as_ints(t.spare), t.x, {}, {}, 8, {}, {kRows, kColumns, kColumns}); }}},
    {"Broadcast", {kTile, [](const Tile& t) { Broadcast<float, 2, 1>(t.y, t.x, kShape, kColumnShape); }}},
    {"Arange", {kTile, [](const Tile& t) { Arange(t.y, 0.0f, 1.0f, kTile); }, Loads::Nothing}},
    {"PhiloxRandom",
     {kTile, [](const Tile& t) { PhiloxRandom<10>(t.y, {1, 2}, {3, 4, 5, 6}, kTile); }, Loads::Nothing}},
    {"ReduceSum AR",
     {kRows, [](const Tile& t) { ReduceSum<float, Pattern::Reduce::AR>(t.y, t.x, kShape, true); }}},
    {"ReduceSum RA",
     {kColumns, [](const Tile& t) { ReduceSum<float, Pattern::Reduce::RA>(t.y, t.x, kShape, true); }}},
    {"CumSum", {kTile, [](const Tile& t) { CumSum(t.y, t.spare, t.x, {kRows, kColumns}); }}},
    {"SoftMax",
     {kTile, [](const Tile& t) { SoftMax(t.y, t.x, SoftMaxTiling{}, {kRows, kColumns, kRows, kColumns}); }}},
    {"LayerNorm",
     {kTile,
      [](const Tile& t) {
        LayerNorm(t.y, t.spare, t.spare[kRows], t.x, t.x, t.x, 1e-5f, {1, kRows, kColumns, kColumns});
      }}},
    {"SoftmaxFlashV2",
     {kTile,
      [](const Tile& t) {
        const Floats sum = t.spare, max = t.spare[8 * kRows];
        SoftmaxFlashV2(t.y, sum, max, t.x, sum, sum, max, SoftMaxTiling{},
                       {kRows, kColumns, kRows, kColumns});
      }}},
    {"SoftmaxGrad",
     {kTile,
      [](const Tile& t) {
        SoftmaxGrad(t.y, t.x, t.x, SoftMaxTiling{}, false, {kRows, kColumns, kRows, kColumns});
      }}},
    {"RmsNorm",
     {kTile, [](const Tile& t) { RmsNorm(t.y, t.x, t.x, 1e-5f, {1, kRows, kColumns, kColumns}); }}},
    {"GroupNorm",
     {kTile,
      [](const Tile& t) {
        GroupNorm(t.y, t.spare, t.spare[kRows], t.x, t.x, t.x, 1e-5f,
                  {1, kRows, kColumns, 4, kRows / 4, kColumns});
      }}},
    {"BatchNorm",
     {kTile,
      [](const Tile& t) {
        BatchNorm(t.y, t.spare, t.spare[kColumns], t.x, t.x, t.x, 1e-5f, {kRows, kColumns});
      }}},
    {"AscendDequant",
     {kTile,
      [](const Tile& t) {
        AscendDequant(t.y, as_ints(t.x), t.x, DequantParams{kRows, kColumns, kColumns});
      }}},
    {"AscendAntiQuant",
     {kTile / 2,
      [](const Tile& t) {
        AscendAntiQuant<int8_t, half, false>(t.y.ReinterpretCast<half>(), first_bytes(t.x), half(1), half(2),
                                             kRows);
      }}},
    {"AscendQuant",
     {kTile / 4, [](const Tile& t) { AscendQuant(t.y.ReinterpretCast<int8_t>(), t.x, 20.0f, 1.0f, kTile); }}},
    {"DropOut",
     {kTile, [](const Tile& t) { DropOut(t.y, t.x, as_bytes(t.x), 0.5f, {kRows, kColumns, kColumns}); }}},
    {"Transpose",
     {kTile,
      [](const Tile& t) { Transpose(t.y, t.x, TransposeType::TRANSPOSE_ND2ND_ONLY, {1, kRows, kColumns}); }}},
    {"Select",
     {kTile,
      [](const Tile& t) {
        Select(t.y, t.x, 0.0f, as_bytes(t.x), as_bytes(t.spare), {kRows, kColumns, kColumns});
      }}},
    {"Pad", {kTile, [](const Tile& t) { Pad(t.y, t.x, {2, 4, 0}, {kRows, 250, 250}); }}},
    {"UnPad", {250 * kRows, [](const Tile& t) { UnPad(t.y, t.x, {0, 6}, {kRows, kColumns}); }}},
};

void stream(const Family& family, float* result, float* source, uint32_t tiles) {
  TPipe pipe;
  TQue<TPosition::VECIN, 1> inputs;
  TQue<TPosition::VECOUT, 1> outputs;
  TBuf<> spare, offsets;
  pipe.InitBuffer(inputs, 1, 4 * kTile);
  pipe.InitBuffer(outputs, 1, 4 * kTile);
  pipe.InitBuffer(spare, 4 * kTile);
  pipe.InitBuffer(offsets, 4 * kTile);
  Arange<int32_t>(offsets.Get<int32_t>(), 4 * (kTile - 1), -4, kTile);
  for (uint32_t i = 0; i < tiles; ++i) {
    Tile tile{outputs.AllocTensor<float>(), inputs.AllocTensor<float>(), spare.Get<float>(),
              offsets.Get<uint32_t>()};
    tile.source.SetGlobalBuffer(source + i * kTile);
    tile.result.SetGlobalBuffer(result + i * (family.results ? family.results : kTile));
    if (family.loads == Loads::Tile) DataCopy(tile.x, tile.source, kTile);
    inputs.EnQue(tile.x);
    inputs.DeQue<float>();
    family.compute(tile);
    inputs.FreeTensor(tile.x);
    outputs.EnQue(tile.y);
    outputs.DeQue<float>();
    DataCopyPad(tile.result, tile.y, DataCopyExtParams(1, 4 * family.results, 0, 0, 0));
    outputs.FreeTensor(tile.y);
  }
}

}  // namespace

extern "C" void run_family(const char* name, float* result, float* source, uint32_t tiles, bool check) {
  const Family& family = kFamilies.at(name);
  belay::bench::launch({.check = check, .threads = 1}, [&] { stream(family, result, source, tiles); });
}
