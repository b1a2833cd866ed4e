#include "expression/layout.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "support/error.h"

namespace belay {
namespace {

[[noreturn]] void refuse_shape(const Array& input, const Array& output) {
  throw Error("the shape {} does not broadcast to {}", std::span(input.shape, input.rank),
              std::span(output.shape, output.rank));
}

// Along the output's axis that is `depth` from the end.
int64_t stride_of(const Array& array, const Array& output, size_t depth) {
  if (depth > array.rank || array.shape[array.rank - depth] == 1) return 0;
  if (array.shape[array.rank - depth] != output.shape[output.rank - depth]) refuse_shape(array, output);
  return array.strides[array.rank - depth];
}

}  // namespace

Layout::Layout(std::span<const Array> arrays, size_t output_count)
    : operands(arrays.size()), outputs(output_count) {
  const Array& output = arrays[0];
  for (size_t i = 0; i < operands; ++i) {
    const Array& array = arrays[i];
    if (array.rank > output.rank) refuse_shape(array, output);
    if (bits_of(array.type) < 8) throw Error("there is no arithmetic on tensors of {}", name_of(array.type));
    data[i] = static_cast<std::byte*>(array.data);
    element_bytes[i] = bits_of(array.type) / 8;
  }
  for (size_t depth = 1; depth <= output.rank; ++depth) {
    Axis axis{output.shape[output.rank - depth], {}};
    for (size_t i = 0; i < operands; ++i)
      axis.steps[i] = stride_of(arrays[i], output, depth) * element_bytes[i];
    count *= axis.length;
    if (axis.length > 1) insert(axis);
  }
  if (rank == 0) {
    axes[rank++].length = 1;
    std::copy_n(element_bytes, operands, axes[0].steps);
  } else if (axes[0].steps[0] == 0 && count != 0) {
    throw Error("the output has a stride of zero, so that its elements would overwrite each other");
  }
  merge();
}

void Layout::insert(const Axis& axis) {
  if (rank == kMaxAxes) merge();
  if (rank == kMaxAxes) throw Error("a tensor may have {} separate axes at most", kMaxAxes);
  size_t place = rank++;
  for (; place > 0 && std::abs(axes[place - 1].steps[0]) > std::abs(axis.steps[0]); --place)
    axes[place] = axes[place - 1];
  axes[place] = axis;
}

void Layout::merge() {
  size_t last = 0;
  for (size_t next = 1; next < rank; ++next) {
    const auto continues = [&](int64_t inner, int64_t outer) { return inner * axes[last].length == outer; };
    if (std::equal(axes[last].steps, axes[last].steps + operands, axes[next].steps, continues)) {
      axes[last].length *= axes[next].length;
    } else {
      axes[++last] = axes[next];
    }
  }
  rank = last + 1;
}

bool Layout::clobbers(size_t output, size_t input) const {
  const std::span all(axes, rank);
  const auto hull = [&](size_t i) {
    std::pair bounds(data[i], data[i] + element_bytes[i]);
    for (const Axis& axis : all)
      (axis.steps[i] < 0 ? bounds.first : bounds.second) += (axis.length - 1) * axis.steps[i];
    return bounds;
  };
  const auto written = hull(output), read = hull(input);
  if (written.second <= read.first || read.second <= written.first) return false;
  const auto in_step = [&](const Axis& axis) {
    return axis.length == 1 || axis.steps[input] == axis.steps[output];
  };
  return data[input] != data[output] || element_bytes[input] != element_bytes[output] ||
         !std::ranges::all_of(all, in_step);
}

int64_t Layout::bytes_each(size_t operand) const {
  constexpr int64_t kLineBytes = 64;
  int64_t least = 0;
  for (const Axis& axis : std::span(axes, rank)) {
    const int64_t step = std::abs(axis.steps[operand]);
    if (step != 0 && (least == 0 || step < least)) least = step;
  }
  return std::clamp(least, element_bytes[operand], kLineBytes);
}

int64_t Layout::bytes(size_t operand) const {
  int64_t total = bytes_each(operand);
  for (const Axis& axis : std::span(axes, rank)) total *= axis.steps[operand] != 0 ? axis.length : 1;
  return total;
}

}  // namespace belay
