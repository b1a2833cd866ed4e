// y = x1 + alpha * x2

#include "register/op_def_registry.h"

namespace ops {

class MyOperator : public OpDef {
 public:
  explicit MyOperator(const char* name) : OpDef(name) {
    Input("x1").DataType({ge::DT_FLOAT, ge::DT_FLOAT16, ge::DT_BF16}).FormatList({ge::FORMAT_ND});
    Input("x2").Follow("x1", FollowType::DTYPE).FormatList({ge::FORMAT_ND});
    Output("y").Follow("x1", FollowType::DTYPE).FormatList({ge::FORMAT_ND});
    Attr("alpha").AttrType(OPTIONAL).Float(1);
    AICore().AddConfig("ascend910b");
    AICore().AddConfig("ascend910_93");
    AICore().AddConfig("ascend950");
  }
};
OP_ADD(MyOperator);

}  // namespace ops
