// The vendor does not document its tiler, and kernels lean on its choices: many handle no tails. So this one
// takes an even cut wherever a reasonable one exists, and keeps small products on one core.

#include <algorithm>
#include <optional>
#include <tuple>
#include <vector>

#include "belay/numerics/matrix_layout.h"
#include "belay/routines/matmul_tiler.h"
#include "belay/support/arithmetic.h"
#include "support/error.h"

namespace belay {
namespace {

using Dimension = MatmulRequest::Dimension;

constexpr int64_t kSmallestShare = 128, kLargestBase = 256;
// What a cut may cost in work and still be preferred for being even.
constexpr double kUnevenPenalty = 1.6;

int64_t given_or(int64_t value, int64_t otherwise) { return value > 0 ? value : otherwise; }

int64_t size_of(const Dimension& dimension) { return given_or(dimension.computed, dimension.whole); }

int64_t block_elements(const MatmulRequest::Operand& operand) { return 256 / operand.bits; }

// The multiple that a side must be, if it is the contiguous one of `operand`.
int64_t unit_of(const MatmulRequest::Operand& operand, bool is_contiguous) {
  return std::max<int64_t>(kFractalRows, is_contiguous ? block_elements(operand) : 0);
}

// The sizes that a core's share of a dimension could have.
std::vector<int64_t> shares_of(const Dimension& dimension, int64_t unit, int64_t cores) {
  const int64_t size = size_of(dimension);
  if (dimension.single > 0) return {std::min<int64_t>(dimension.single, size)};
  unit = given_or(dimension.single_multiple, unit);
  const int64_t largest = given_or(dimension.max_single, size);
  const int64_t smallest =
      std::min({given_or(dimension.min_single, given_or(dimension.base, kSmallestShare)), size, largest});
  std::vector<int64_t> shares;
  for (int64_t parts = 1; parts <= cores; ++parts) {
    const int64_t share = std::min(size, std::max(smallest, round_up(ceil_div(size, parts), unit)));
    if (share <= largest && (shares.empty() || shares.back() != share)) shares.push_back(share);
  }
  return shares;
}

void share_among_cores(const MatmulRequest& request, CubeTiling& tiling) {
  const int64_t m = size_of(request.m), n = size_of(request.n), k = size_of(request.k);
  const auto is_even = [](const Dimension& dimension, int64_t share) {
    return size_of(dimension) % share == 0 &&
           (dimension.base <= 0 || share % dimension.base == 0 || share == size_of(dimension));
  };
  const bool has_fixed_base = request.m.base > 0 && request.n.base > 0;
  std::optional<std::tuple<int64_t, double, int64_t, int64_t>> best;
  for (int64_t rows : shares_of(request.m, unit_of(request.a, request.a.is_transposed), request.cores)) {
    for (int64_t columns :
         shares_of(request.n, unit_of(request.b, !request.b.is_transposed), request.cores)) {
      for (int64_t depth : shares_of(request.k, 64, request.splits_k ? request.cores : 1)) {
        const int64_t cores =
            ceil_div(m, rows) * ceil_div(n, columns) * (request.splits_k ? ceil_div(k, depth) : 1);
        // A kernel that fixes shares too small for its cores takes several in turn.
        const int64_t turns = ceil_div(cores, request.cores);
        if (turns > 1 && request.m.single <= 0 && request.n.single <= 0) continue;
        // Mixed kernels launch one block for each pair of cores.
        const bool pairs_up = cores % 2 == 0 || cores == request.cores;
        const bool is_tidy =
            pairs_up && is_even(request.m, rows) && is_even(request.n, columns) && k % depth == 0;
        const double work = 1.0 * rows * columns * depth * (is_tidy ? 1 : kUnevenPenalty);
        const std::tuple cost(turns, work, -depth,
                              has_fixed_base ? columns : 2 * (rows + columns) + (rows > columns));
        if (best && cost >= *best) continue;
        best = cost;
        std::tie(tiling.singleCoreM, tiling.singleCoreN, tiling.singleCoreK, tiling.usedCoreNum) =
            std::tuple(rows, columns, depth, std::min<int64_t>(cores, request.cores));
      }
    }
  }
  if (!best)
    throw Error("the limits on a core's share of [{}, {}, {}] need more than {} cores", m, n, k,
                request.cores);
}

void require_fixed_base(const char* name, const Dimension& dimension, int64_t limit) {
  if (dimension.base > 0 && (dimension.base % kFractalRows != 0 || dimension.base > limit))
    throw Error("{} is {}: it must be a multiple of 16, and at most {}", name, dimension.base, limit);
}

std::vector<int64_t> bases_of(const Dimension& dimension, int64_t single, int64_t unit) {
  if (dimension.base > 0) return {dimension.base};
  std::vector<int64_t> bases;
  const int64_t largest =
      std::min(round_up(single, unit), round_up(given_or(dimension.max_base, kLargestBase), unit));
  for (int64_t base = std::min(largest, round_up(given_or(dimension.min_base, 1), unit)); base <= largest;
       base += unit)
    bases.push_back(base);
  return bases;
}

int64_t k_unit_of(const MatmulRequest& request) {
  return request.is_block_scaled ? 64 : unit_of(request.a, true);
}

// The longest k of which one block of each factor fits L0.
int64_t longest_k(const MatmulRequest& request, int64_t rows, int64_t columns) {
  return std::min(request.l0a_bytes * 8 / (rows * request.a.bits),
                  request.l0b_bytes * 8 / (columns * request.b.bits));
}

void choose_base(const MatmulRequest& request, CubeTiling& tiling) {
  const int64_t m = tiling.singleCoreM, n = tiling.singleCoreN, k_unit = k_unit_of(request);
  const bool has_fixed_base = request.m.base > 0 && request.n.base > 0;
  const int64_t m_unit = unit_of(request.a, request.a.is_transposed);
  require_fixed_base("baseM", request.m, round_up(m, m_unit));
  require_fixed_base("baseN", request.n, round_up(n, unit_of(request.b, true)));
  std::optional<std::tuple<int64_t, double, int64_t>> best;
  for (int64_t rows : bases_of(request.m, m, m_unit)) {
    for (int64_t columns : bases_of(request.n, n, unit_of(request.b, !request.b.is_transposed))) {
      // A kernel that takes its results in UB nearly always holds two blocks of them. Matmul itself needs
      // none.
      const int64_t ub_bytes = request.c.is_in_ub ? 2 * rows * columns * request.c.bits / 8 : 0;
      if (4 * rows * columns > request.l0c_bytes ||
          (tiling.isBias && 4 * columns > request.bias_table_bytes) ||
          longest_k(request, rows, columns) < k_unit)
        continue;
      const bool is_even = (m % rows == 0 || m < rows) && (n % columns == 0 || n < columns);
      const double loads = ceil_div(m, rows) * n + ceil_div(n, columns) * m;
      const std::tuple cost(std::max(ub_bytes, request.ub_bytes), loads * (is_even ? 1 : kUnevenPenalty),
                            rows + rows * columns);
      if (best && cost >= *best) continue;
      best = cost;
      std::tie(tiling.baseM, tiling.baseN) = std::tie(rows, columns);
    }
  }
  if (!best) {
    throw Error("no block{} fits L0C ({} bytes), L0A and L0B, and the bias table ({} bytes)",
                has_fixed_base ? fmt::format(" of {} by {}", request.m.base, request.n.base) : "",
                request.l0c_bytes, request.bias_table_bytes);
  }
  const int64_t longest = longest_k(request, tiling.baseM, tiling.baseN);
  const int64_t wanted = std::min(longest / 2, given_or(request.k.max_base, longest));
  // The reference says that a fixed baseK is not honoured, so one that does not fit is no error.
  tiling.baseK =
      0 < request.k.base && request.k.base <= longest
          ? request.k.base
          : std::clamp(wanted / k_unit * k_unit, k_unit, round_up<int64_t>(tiling.singleCoreK, k_unit));
}

void choose_buffers(const MatmulRequest& request, CubeTiling& tiling) {
  const int64_t a_bytes = int64_t{tiling.baseM} * tiling.baseK * request.a.bits / 8;
  const int64_t b_bytes = int64_t{tiling.baseN} * tiling.baseK * request.b.bits / 8;
  const int64_t room = request.l1_bytes - (tiling.isBias ? tiling.baseN * request.bias.bits / 8 : 0);
  const int64_t pairs = room / (a_bytes + b_bytes), steps = ceil_div(tiling.singleCoreK, tiling.baseK);
  if (pairs < 1)
    throw Error("one block of each factor takes {} bytes, and L1 has {}", a_bytes + b_bytes, room);
  tiling.stepM = tiling.stepN = 1;
  tiling.stepKa = tiling.stepKb = std::clamp<int64_t>(pairs / 2, 1, steps);
  tiling.depthA1 = tiling.depthB1 = tiling.stepKa * (pairs >= 2 ? 2 : 1);
  tiling.dbL0A = 2 * a_bytes <= request.l0a_bytes ? 2 : 1;
  tiling.dbL0B = 2 * b_bytes <= request.l0b_bytes ? 2 : 1;
  tiling.dbL0C = 8 * tiling.baseM * tiling.baseN <= request.l0c_bytes ? 2 : 1;
  tiling.shareL1Size = tiling.depthA1 * (a_bytes + b_bytes) + (request.l1_bytes - room);
  tiling.shareL0CSize = 4 * tiling.baseM * tiling.baseN * tiling.dbL0C;
  tiling.batchM = tiling.batchN = tiling.singleBatchM = tiling.singleBatchN = 1;
  tiling.mxTypePara = request.is_block_scaled ? 0x01010101 : 0;
}

}  // namespace

bool plan_matmul(const MatmulRequest& request, CubeTiling& tiling) try {
  const int64_t m = size_of(request.m), n = size_of(request.n), k = size_of(request.k);
  if (m <= 0 || n <= 0 || k <= 0)
    throw Error("the shape is [{}, {}, {}]: call SetShape or SetOrgShape with positive sizes", m, n, k);
  if (request.a.bits == 0 || request.b.bits == 0 || request.c.bits == 0)
    throw Error("A, B or C has a type that Matmul does not take");
  if (request.cores <= 0) throw Error("SetDim was given {} cores", request.cores);
  tiling.M = given_or(request.m.whole, m);
  tiling.N = given_or(request.n.whole, n);
  tiling.Ka = given_or(request.k.whole, k);
  tiling.Kb = given_or(request.whole_kb, k);
  share_among_cores(request, tiling);
  choose_base(request, tiling);
  choose_buffers(request, tiling);
  return true;
} catch (const Error& error) {
  fmt::print(stderr, "belay: Matmul tiling failed: {}\n", error.what());
  return false;
}

}  // namespace belay
