#include "compiler/core_layout.h"

#include <algorithm>
#include <initializer_list>

namespace belay {
namespace {

const CoreLayout kVector{"0", "1"};
const CoreLayout kCube{"1", "0"};
const CoreLayout kMixed{"1", "2"};

}  // namespace

std::optional<CoreLayout> layout_of_kernel_type(std::string_view name) {
  if (name == "KERNEL_TYPE_AIV_ONLY" || name == "KERNEL_TYPE_MIX_AIV_1_0") return kVector;
  if (name == "KERNEL_TYPE_AIC_ONLY" || name == "KERNEL_TYPE_MIX_AIC_1_0") return kCube;
  if (name == "KERNEL_TYPE_MIX_AIC_1_1") return CoreLayout{"1", "1"};
  if (name == "KERNEL_TYPE_MIX_AIC_1_2") return kMixed;
  return std::nullopt;
}

std::optional<CoreLayout> layout_of_attribute(const Tokens& tokens, size_t at) {
  if (tokens.text(at) == "__vector__") return kVector;
  if (tokens.text(at) == "__cube__") return kCube;
  if (tokens.text(at) != "__mix__" || tokens.text(at + 1) != "(") return std::nullopt;
  const size_t close = tokens.closing(at + 1);
  size_t comma = at + 2;
  while (comma < close && tokens.text(comma) != ",") ++comma;
  return CoreLayout{tokens.spelling(at + 2, comma), tokens.spelling(comma + 1, close)};
}

// The vendor's compiler looks at the instructions that a kernel ends up with. Names are the nearest thing
// that is known before compiling, and a guess of the cube is checked against the object afterwards.
CoreLayout infer_layout(const std::set<std::string_view>& names) {
  const auto uses = [&](std::initializer_list<std::string_view> any) {
    return std::ranges::any_of(any, [&](std::string_view name) { return names.contains(name); });
  };
  // Where both are spelled out, an #if chooses them together, and the undeclared kernel is the other choice.
  if (uses({"REGIST_MATMUL_OBJ", "REGIST_MATMUL_OBJ_STATIC"}))
    return uses({"ASCENDC_CUBE_ONLY"}) && !uses({"__cube__"}) ? kCube : kMixed;
  if (!uses({"Mmad", "MmadWithSparse", "MmadMx", "MatmulImpl", "Conv3D", "Fixpipe", "__cc__", "asc_mmad"})) {
    return kVector;
  }
  return uses({"VECIN", "VECOUT", "VECCALC", "__ubuf__", "ASCEND_IS_AIV", "AIV"}) ? kMixed : kCube;
}

}  // namespace belay
