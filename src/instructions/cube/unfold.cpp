// The 3D load: part of an image's img2col matrix, from L1 to L0A or L0B.

#include <algorithm>
#include <cstring>

#include "belay/numerics/loops.h"
#include "belay/support/arithmetic.h"
#include "instructions/cube/deferred_unfolds.h"
#include "instructions/cube/operands.h"
#include "numerics/scratch.h"
#include "support/settings.h"

namespace belay {
namespace {

struct UnfoldRegisters {
  Image images[2];
  uint64_t padding;
  uint32_t boundary;
  UnfoldRepeats repeats;
};

// One load, with the registers as they were when it was issued.
class Unfolder {
 public:
  Unfolder(const UnfoldRegisters& registers, ElementType type, const Unfolding& how)
      : how_(how),
        image_(registers.images[how.uses_second_image]),
        repeats_(registers.repeats),
        type_(type),
        width_(fractal_columns(type)),
        taps_(how.window_h * how.window_w) {
    const int reach =
        image_.width + image_.pad_left + image_.pad_right - how.dilation_w * (how.window_w - 1) - 1;
    positions_across_ = reach < 0 ? 0 : reach / std::max(how.stride_w, 1) + 1;
    const bool is_packed = bits_of(type) < 8;
    const uint64_t padding = is_packed ? (registers.padding & 0xF) * 0x11 : registers.padding;
    fill(is_packed ? ElementType::U8 : type, is_packed ? kBlockBytes : width_, padding_, &padding);
  }

  bool is_empty() const {
    return image_.height == 0 || image_.width == 0 || how_.channels == 0 || how_.rows == 0 ||
           how_.columns == 0 || taps_ == 0 || repeats_.count == 0;
  }
  bool window_fits() const { return positions_across_ > 0; }

  // The size of the result. Repeats lie side by side in it.
  int64_t rows() const {
    return repeats_.along_columns ? how_.rows : how_.rows + (repeats_.count - 1) * repeat_rows();
  }
  int64_t columns() const { return repeat_columns() * (repeats_.along_columns ? repeats_.count : 1); }

  // What is read, as the offset of its first byte and a footprint from there: whole lines of the image.
  std::pair<int64_t, Footprint> source() const {
    const int64_t extra = (repeats_.count - 1) * repeats_.step;
    const int64_t last_row =
        how_.first_row + how_.rows - 1 + (repeats_.along_columns ? 0 : extra * kFractalRows);
    const int64_t last_column =
        how_.first_column + how_.columns - 1 + (repeats_.along_columns ? extra * width_ : 0);
    const int64_t first_plane = how_.first_column / (taps_ * width_);
    const int64_t planes =
        std::min(last_column / (taps_ * width_) + 1, ceil_div(how_.channels, width_)) - first_plane;
    const auto [begin, end] = pixels_under(how_.first_row, last_row);
    if (planes <= 0 || begin >= end) return {0, Footprint::dense(0)};
    // A last plane with fewer channels has narrower pixels, so the planes are taken whole.
    if (how_.channels % width_ != 0) {
      const int64_t channels = std::min<int64_t>(how_.channels - first_plane * width_, planes * width_);
      return {first_plane * plane_bytes(),
              Footprint::dense(bytes_of(type_, channels * image_.height * image_.width))};
    }
    return {first_plane * plane_bytes() + begin * kBlockBytes,
            Footprint::dense((end - begin) * kBlockBytes).repeated(planes, plane_bytes())};
  }

  // `to` has whole fractals.
  void run(const Matrix& to, const std::byte* image) const {
    for (int64_t i = 0; i < repeats_.count; ++i) {
      const int64_t down = repeats_.along_columns ? 0 : i, across = repeats_.along_columns ? i : 0;
      unfold(to.from(down * repeat_rows(), across * repeat_columns()), image,
             how_.first_row + down * repeats_.step * kFractalRows,
             how_.first_column + across * repeats_.step * width_);
    }
  }

  // Whether the result can be kept as Windows, which are then the smaller.
  bool suits_windows() const {
    const Patch patch = this->patch();
    return repeats_.count == 1 && (bits_of(type_) == 8 || bits_of(type_) == 16) &&
           how_.first_column + columns() <= how_.channels / width_ * width_ * taps_ &&
           patch.planes * patch.height * patch.width * width_ <= rows() * columns();
  }

  void make_windows(Windows& windows, const std::byte* image) const {
    const Patch patch = this->patch();
    copy_patch(windows.elements, patch, image);
    windows.row_starts.assign(repeat_rows(), 0);
    int64_t line = how_.first_row / positions_across_, position = how_.first_row % positions_across_;
    for (int64_t row = 0; row < how_.rows; ++row) {
      const int64_t y = line * how_.stride_h - patch.top + patch.above,
                    x = position * how_.stride_w - patch.left;
      windows.row_starts[row] = (y * patch.width + x) * width_;
      if (++position == positions_across_) position = 0, ++line;
    }
    windows.run_starts.clear();
    for (int64_t column = how_.first_column; column < how_.first_column + columns();
         column += Windows::kRun) {
      const int64_t plane = column / width_ / taps_ - patch.first_plane, tap = column / width_ % taps_;
      const int64_t y = tap / how_.window_w * how_.dilation_h - patch.above,
                    x = tap % how_.window_w * how_.dilation_w;
      windows.run_starts.push_back(((plane * patch.height + y) * patch.width + x) * width_ + column % width_);
    }
  }

  int64_t image_bytes() const {
    return bytes_of(type_, int64_t{how_.channels} * image_.height * image_.width);
  }

 private:
  // The box of the padded image that the first repeat's columns take from its windows.
  struct Patch {
    int64_t first_plane, planes, top, height, left, width;
    int64_t above;  // The lines at the top of each window that it leaves out.
  };

  Patch patch() const {
    const int64_t first = how_.first_row, last = first + how_.rows - 1;
    const int64_t lines = last / positions_across_ - first / positions_across_ + 1;
    const int64_t first_tap = how_.first_column / width_,
                  last_tap = first_tap + repeat_columns() / width_ - 1;
    const int64_t planes = last_tap / taps_ - first_tap / taps_ + 1;
    const int64_t upper = planes == 1 ? first_tap % taps_ / how_.window_w : 0;
    const int64_t lower = planes == 1 ? last_tap % taps_ / how_.window_w : how_.window_h - 1;
    const auto reach = [](int64_t positions, int64_t stride, int64_t window, int64_t dilation) {
      return (positions - 1) * stride + (window - 1) * dilation + 1;
    };
    return {.first_plane = first_tap / taps_,
            .planes = planes,
            .top = first / positions_across_ * how_.stride_h + upper * how_.dilation_h,
            .height = reach(lines, how_.stride_h, lower - upper + 1, how_.dilation_h),
            .left = lines == 1 ? first % positions_across_ * how_.stride_w : 0,
            .width = reach(lines == 1 ? how_.rows : positions_across_, how_.stride_w, how_.window_w,
                           how_.dilation_w),
            .above = upper * how_.dilation_h};
  }

  // Reads no pixel outside of source(): no window covers those.
  void copy_patch(std::vector<std::byte>& to, const Patch& patch, const std::byte* image) const {
    const auto [begin, end] = pixels_under(how_.first_row, how_.first_row + how_.rows - 1);
    to.resize(patch.planes * patch.height * patch.width * kBlockBytes);
    std::byte* out = to.data();
    for (int64_t plane = patch.first_plane; plane < patch.first_plane + patch.planes; ++plane) {
      for (int64_t line = 0; line < patch.height; ++line, out += patch.width * kBlockBytes) {
        const int64_t line_start = (patch.top + line - image_.pad_top) * image_.width;
        const int64_t corner = line_start + patch.left - image_.pad_left;
        const int64_t from = std::clamp<int64_t>(std::max(line_start, begin) - corner, 0, patch.width);
        const int64_t until =
            std::clamp(std::min(line_start + image_.width, end) - corner, from, patch.width);
        for (int64_t x = 0; x < from; ++x) std::memcpy(out + x * kBlockBytes, padding_, kBlockBytes);
        if (from < until) {
          std::memcpy(out + from * kBlockBytes, image + plane * plane_bytes() + (corner + from) * kBlockBytes,
                      (until - from) * kBlockBytes);
        }
        for (int64_t x = until; x < patch.width; ++x)
          std::memcpy(out + x * kBlockBytes, padding_, kBlockBytes);
      }
    }
  }

  int64_t repeat_rows() const { return round_up<int64_t>(how_.rows, kFractalRows); }
  int64_t repeat_columns() const { return round_up<int64_t>(how_.columns, width_); }
  int64_t plane_bytes() const { return int64_t{image_.height} * image_.width * kBlockBytes; }

  // The first pixel that the windows from one position to another may cover, and the one past the last.
  std::pair<int64_t, int64_t> pixels_under(int64_t first, int64_t last) const {
    const auto pixel = [&](int64_t position, int64_t down, int64_t across) {
      const int64_t y = position / positions_across_ * how_.stride_h - image_.pad_top + down;
      const int64_t x = position % positions_across_ * how_.stride_w - image_.pad_left + across;
      return std::clamp<int64_t>(y * image_.width + std::clamp<int64_t>(x, 0, image_.width), 0,
                                 image_.height * image_.width);
    };
    return {pixel(first, 0, 0),
            pixel(last, (how_.window_h - 1) * how_.dilation_h, (how_.window_w - 1) * how_.dilation_w + 1)};
  }

  void unfold(const Matrix& to, const std::byte* image, int64_t first_row, int64_t first_column) const {
    const int64_t whole_planes = how_.channels / width_, rest = how_.channels % width_;
    for (int64_t column = 0; column < repeat_columns();) {
      // Columns run over the channels of a plane, then over the window, then over the planes.
      const int64_t plane = std::min((first_column + column) / (taps_ * width_), whole_planes);
      const int64_t channels = plane < whole_planes ? width_ : rest;
      const int64_t tap = channels ? (first_column + column - plane * taps_ * width_) / channels : taps_;
      if (tap >= taps_) {
        const int64_t end = round_up(column + 1, width_);
        zero_columns(to, how_.rows, column, end);
        column = end;
        continue;
      }
      const std::byte* pixels = image + plane * plane_bytes();
      if (channels == width_) {
        copy_tap(to, column, pixels, std::integral_constant<size_t, kBlockBytes>(), first_row, tap);
      } else {
        copy_tap(to, column, pixels, bytes_of(type_, channels), first_row, tap);
      }
      column += channels;
    }
  }

  // Writes what one place in the window sees from each position.
  template <class Size>
  void copy_tap(const Matrix& to, int64_t column, const std::byte* pixels, Size bytes, int64_t first_row,
                int64_t tap) const {
    const int64_t top = tap / how_.window_w * how_.dilation_h - image_.pad_top;
    const int64_t left = tap % how_.window_w * how_.dilation_w - image_.pad_left;
    const int64_t stride = how_.stride_w, rows = how_.rows, width = image_.width;
    const bool are_adjacent = stride == 1 && bytes == kBlockBytes;
    std::byte* const top_row = to.at(0, column);
    const int64_t band_bytes = to.at(kFractalRows, 0) - to.data;
    int64_t line = first_row / positions_across_, position = first_row % positions_across_;
    for (int64_t row = 0; row < rows; ++line, position = 0) {
      const int64_t y = line * how_.stride_h + top, end = std::min(rows, row + positions_across_ - position);
      const int64_t limit = 0 <= y && y < image_.height ? width : 0;
      for (int64_t x = position * stride + left; row < end;) {
        std::byte* out = top_row + (row >> 4) * band_bytes + (row & 15) * kBlockBytes;
        const bool is_inside = 0 <= x && x < limit;
        const std::byte* in = is_inside ? pixels + (y * width + x) * bytes : padding_;
        const int64_t run = is_inside && are_adjacent ? std::min({end - row, limit - x, 16 - (row & 15)}) : 1;
        run == 1 ? std::memcpy(out, in, bytes) : std::memcpy(out, in, run * kBlockBytes);
        row += run;
        x += run * stride;
      }
    }
  }

  Unfolding how_;
  Image image_;
  UnfoldRepeats repeats_;
  ElementType type_;
  int64_t width_, taps_, positions_across_;
  std::byte padding_[kBlockBytes];
};

bool require_valid(const Call& call, ElementType type, const Unfolding& how) {
  const int64_t width = fractal_columns(type), rest = how.channels % width;
  return require_range(call, "strideW", how.stride_w, 0, 63) &&
         require_range(call, "strideH", how.stride_h, 0, 63) &&
         require_range(call, "mStartPt", how.first_row, 0, INT16_MAX) &&
         require(call, how.first_column % width == 0, "kStartPt is {}, and must be a multiple of {} for {}",
                 how.first_column, width, name_of(type)) &&
         require(call, rest == 0 || (rest >= 4 && width % rest == 0),
                 "channelSize is {}: what it leaves after multiples of {} must be 0 or a power of two from 4",
                 how.channels, width);
}

}  // namespace

void set_image(const Call& call, bool is_second, const Image& image) {
  if (require_range(call, "l1H", image.height, 0, INT16_MAX) &&
      require_range(call, "l1W", image.width, 0, INT16_MAX))
    call.core->state<UnfoldRegisters>().images[is_second] = image;
}

void set_image_padding(const Call& call, uint64_t value) {
  call.core->state<UnfoldRegisters>().padding = value;
}

void set_image_boundary(const Call& call, uint32_t bytes) {
  if (bytes == 0 || require_range(call, "boundaryValue", bytes, 1024, call.core->chip().bytes_in(Space::L1)))
    call.core->state<UnfoldRegisters>().boundary = bytes;
}

void set_unfold_repeats(const Call& call, const UnfoldRepeats& repeats) {
  call.core->state<UnfoldRegisters>().repeats = repeats;
}

void unfold_image(const Call& call, const Region& dst, const Region& src, ElementType type,
                  const Unfolding& how) {
  if (!is_on_cube(call)) return;
  const UnfoldRegisters& registers = call.core->state<UnfoldRegisters>();
  const Unfolder unfolder(registers, type, how);
  if (unfolder.is_empty() || !require_l1_to_l0(call, dst, src) || !require_valid(call, type, how) ||
      !require(call, unfolder.window_fits(), "the filter is wider than the padded image"))
    return;

  // L0B holds its factor transposed.
  const bool transposes = how.transposes || dst.space == Space::L0B;
  const bool is_2201 = call.core->chip().arch == Arch::Dav2201;
  const int64_t width = fractal_columns(type), rows = unfolder.rows(), columns = unfolder.columns();
  const int64_t dst_rows = round_up(transposes ? columns : rows, kFractalRows);
  const int64_t dst_columns = transposes ? round_up(rows, std::max<int64_t>(width, kFractalRows)) : columns;
  const int64_t strip_step = how.uses_strip_step || registers.repeats.steps_every_load
                                 ? registers.repeats.dst_strip_step * fractal_elements(type)
                                 : 0;
  const MatrixLayout layout = is_2201 && dst.space == Space::L0A
                                  ? MatrixLayout::bands(width, kFractalRows * dst_columns)
                                  : MatrixLayout::strips(width, strip_step ? strip_step : dst_rows * width);

  const auto [offset, touched] = unfolder.source();
  const int64_t start = src.data - call.core->memory(Space::L1).begin;
  const int64_t boundary =
      registers.boundary && start + offset + touched.hull().end > registers.boundary ? registers.boundary : 0;
  const Operand source =
      boundary ? reads("src", local_region(call, Space::L1, uint64_t{0}), Footprint::dense(boundary))
               : reads("src", src.offset_by(offset), touched);
  // A write to L0A that is waiting in its pipe would not know to lay the matrix out.
  const bool may_defer =
      !call.core->pipes().any_stalled() && unfolder.suits_windows() && settings().defer_copies;

  issue(call, Pipe::MTE1, 0,
        {cube_operand(call, "dst", Access::Write, dst, footprint_of(type, layout, dst_rows, dst_columns)),
         source},
        [=](Operands operands) {
          thread_local Scratch unwrapped, upright;
          const std::byte* image = operands[1].data() - offset;
          if (boundary) {
            std::byte* copy = unwrapped.get(unfolder.image_bytes());
            for (int64_t i = 0; i < unfolder.image_bytes(); ++i)
              copy[i] = operands[1].data()[(start + i) % boundary];
            image = copy;
          }
          const Matrix target{operands[0].data(), type, layout};
          if (!transposes) {
            Windows* windows =
                may_defer ? call.core->state<DeferredUnfolds>().defer(operands[0], target, rows, columns)
                          : nullptr;
            return windows ? unfolder.make_windows(*windows, image) : unfolder.run(target, image);
          }
          const int64_t strip = round_up(rows, kFractalRows) * width;
          const Matrix staged{upright.get(bytes_of(type, strip * columns / width)), type,
                              MatrixLayout::strips(width, strip)};
          unfolder.run(staged, image);
          copy_matrix(target.transposed(), staged, rows, columns);
        });
}

}  // namespace belay
