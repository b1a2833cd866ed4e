// y = x1 == 0 ? 0 : x1 / x2, with broadcasting.

#include "op_host/infershape_broadcast_util.h"
#include "register/op_def_registry.h"

namespace ops {

class Xdivy : public OpDef {
 public:
  explicit Xdivy(const char* name) : OpDef(name) {
    Input("x1").DataType({ge::DT_FLOAT, ge::DT_FLOAT16, ge::DT_BF16}).FormatList({ge::FORMAT_ND});
    Input("x2").Follow("x1", FollowType::DTYPE).FormatList({ge::FORMAT_ND});
    Output("y").Follow("x1", FollowType::DTYPE).FormatList({ge::FORMAT_ND});
    SetInferShape(Ops::Base::InferShape4Broadcast);
    AICore().AddConfig("ascend950");
  }
};
OP_ADD(Xdivy);

}  // namespace ops
