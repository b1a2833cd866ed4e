// y = x1 * x2, with broadcasting. On bools it is "and".

#include "../../elementwise/definition.h"

namespace ops {
namespace {

struct Mul : elementwise::BinaryDef {
  explicit Mul(const char* name) : BinaryDef(name, elementwise::Numbers({ge::DT_BOOL})) {}
};

const bool kFused = belay::register_arithmetic<belay::Arithmetic::Mul>("Mul");

}  // namespace

OP_ADD(Mul);

}  // namespace ops
