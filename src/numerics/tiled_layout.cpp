#include "numerics/tiled_layout.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <cstring>
#include <numeric>
#include <string_view>

#include "belay/support/arithmetic.h"
#include "numerics/rearrange.h"
#include "support/error.h"

namespace belay {
namespace {

constexpr int64_t kFractalRows = 16;

// In `storage` a capital is a logical axis, or its tiles if it is tiled, and a small letter is the place
// within a tile. Spaces separate the dimensions that the storage shape reports. The last tile is C0 long.
struct Definition {
  TiledFormat format;
  const char* name;
  std::string_view logical;
  std::string_view storage;
};

constexpr Definition kDefinitions[] = {
    {TiledFormat::NC1HWC0, "NC1HWC0", "NCHW", "N C H W c"},
    {TiledFormat::FractalZ, "FRACTAL_Z", "NCHW", "CHW N n c"},
    {TiledFormat::FractalNZ, "FRACTAL_NZ", "BMN", "B N M m n"},
    {TiledFormat::NDC1HWC0, "NDC1HWC0", "NCDHW", "N D C H W c"},
    {TiledFormat::FractalZ3D, "FRACTAL_Z_3D", "NCDHW", "DCHW N n c"},
};

const Definition* find_definition(int64_t format) {
  const auto* found = std::ranges::find(kDefinitions, format,
                                        [](const Definition& d) { return static_cast<int64_t>(d.format); });
  return found != std::end(kDefinitions) ? found : nullptr;
}

}  // namespace

bool is_tiled_format(int64_t format) { return find_definition(format) != nullptr; }

TiledLayout::TiledLayout(TiledFormat format, std::span<const int64_t> shape, uint32_t element_bytes,
                         uint32_t c0)
    : format_(format), element_bytes_(element_bytes) {
  const Definition& definition = *find_definition(static_cast<int64_t>(format));
  // B stands for any number of batch axes.
  const bool batched = definition.logical.front() == 'B';
  const size_t named = definition.logical.size() - batched;
  if (batched ? shape.size() < named : shape.size() != named) {
    throw Error("format {} needs {}{} dimensions, and the shape is [{}]", definition.name,
                batched ? "at least " : "", named, fmt::join(shape, ", "));
  }
  const auto batch = shape.first(shape.size() - named);
  if (batched) axes_.push_back({std::accumulate(batch.begin(), batch.end(), int64_t{1}, std::multiplies())});
  for (const int64_t size : shape.last(named)) axes_.push_back({size});

  int64_t logical_stride = element_bytes;
  for (auto axis = axes_.rbegin(); axis != axes_.rend(); ++axis) {
    axis->logical_stride = logical_stride;
    logical_stride *= axis->size;
  }

  int64_t stride = element_bytes;
  storage_shape_ = {1};
  for (auto letter = definition.storage.rbegin(); letter != definition.storage.rend(); ++letter) {
    if (*letter == ' ') {
      storage_shape_.insert(storage_shape_.begin(), 1);
      continue;
    }
    Axis& axis = axes_[definition.logical.find(static_cast<char>(std::toupper(*letter)))];
    const bool within_tile = std::islower(*letter) != 0;
    if (within_tile) axis.tile = letter == definition.storage.rbegin() ? c0 : kFractalRows;
    const int64_t count = within_tile ? axis.tile : ceil_div(axis.size, axis.tile);
    (within_tile ? axis.within_tile : axis.between_tiles) = stride;
    stride *= count;
    storage_shape_.front() *= count;
  }
  storage_bytes_ = stride;
  if (batched)
    storage_shape_.insert(storage_shape_.erase(storage_shape_.begin()), batch.begin(), batch.end());
}

void TiledLayout::pack(const void* logical, void* storage) const {
  const bool padded = std::ranges::any_of(axes_, [](const Axis& axis) { return axis.size % axis.tile != 0; });
  if (padded && storage_bytes_ != 0) std::memset(storage, 0, storage_bytes_);
  copy(static_cast<std::byte*>(storage), static_cast<const std::byte*>(logical), true);
}

void TiledLayout::unpack(const void* storage, void* logical) const {
  copy(static_cast<std::byte*>(logical), static_cast<const std::byte*>(storage), false);
}

// Each axis is whole tiles and then a tail. Every choice between the two, a bit for each axis, is one box.
void TiledLayout::copy(std::byte* to, const std::byte* from, bool packing) const {
  for (unsigned tails = 0; tails < 1U << axes_.size(); ++tails) {
    Rearrangement box(element_bytes_);
    int64_t logical_start = 0;
    int64_t storage_start = 0;
    const auto along = [&](int64_t count, int64_t logical, int64_t storage) {
      box.along(count, packing ? storage : logical, packing ? logical : storage);
    };
    for (size_t i = 0; i < axes_.size(); ++i) {
      const Axis& axis = axes_[i];
      const int64_t whole = axis.size / axis.tile;
      const bool tail = (tails >> i & 1) != 0;
      along(tail ? axis.size % axis.tile : axis.tile, axis.logical_stride, axis.within_tile);
      if (tail) {
        logical_start += whole * axis.tile * axis.logical_stride;
        storage_start += whole * axis.between_tiles;
      } else {
        along(whole, axis.tile * axis.logical_stride, axis.between_tiles);
      }
    }
    if (box.unit() == 0) continue;
    box.run_on_threads(to + (packing ? storage_start : logical_start),
                       from + (packing ? logical_start : storage_start));
  }
}

}  // namespace belay
