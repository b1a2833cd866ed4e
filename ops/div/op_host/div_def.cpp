// y = x1 / x2, with broadcasting. Integers are truncated.

#include "../../elementwise/definition.h"

namespace ops {
namespace {

struct Div : elementwise::BinaryDef {
  explicit Div(const char* name) : BinaryDef(name, elementwise::Numbers()) {}
};

const bool kFused = belay::register_arithmetic<belay::Arithmetic::Div>("Div");

}  // namespace

OP_ADD(Div);

}  // namespace ops
