// y = x1 + x2, with broadcasting. On bools it is "or".

#include "../../elementwise/definition.h"

namespace ops {
namespace {

struct Add : elementwise::BinaryDef {
  explicit Add(const char* name) : BinaryDef(name, elementwise::Numbers({ge::DT_BOOL})) {}
};

const bool kFused = belay::register_arithmetic<belay::Arithmetic::Add>("Add");

}  // namespace

OP_ADD(Add);

}  // namespace ops
