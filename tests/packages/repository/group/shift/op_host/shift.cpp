#include "register/op_def_registry.h"

namespace ops {

class Shift : public OpDef {
 public:
  explicit Shift(const char* name) : OpDef(name) {
    Input("x").DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
    Output("y").Follow("x");
    AICore().AddConfig("ascend910b");
  }
};
OP_ADD(Shift);

}  // namespace ops
