// y = x1 - x2, with broadcasting.

#include "../../elementwise/definition.h"

namespace ops {
namespace {

struct Sub : elementwise::BinaryDef {
  explicit Sub(const char* name) : BinaryDef(name, elementwise::Numbers()) {}
};

const bool kFused = belay::register_arithmetic<belay::Arithmetic::Sub>("Sub");

}  // namespace

OP_ADD(Sub);

}  // namespace ops
