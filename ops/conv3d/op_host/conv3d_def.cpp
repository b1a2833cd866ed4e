// A 3-D cross-correlation with a bias for each output channel, one group, and symmetric zero padding. Shapes
// are NCDHW, whatever the format, and lists are ordered D, H, W. Sums are kept in fp32.

#include "register/op_def_registry.h"

namespace ops {

class Conv3d : public OpDef {
 public:
  explicit Conv3d(const char* name) : OpDef(name) {
    Input("x").DataType({ge::DT_FLOAT16, ge::DT_BF16}).FormatList({ge::FORMAT_NDC1HWC0});
    Input("filter").Follow("x", FollowType::DTYPE).FormatList({ge::FORMAT_FRACTAL_Z_3D});
    Input("bias").ParamType(OPTIONAL).DataType({ge::DT_FLOAT16, ge::DT_FLOAT}).FormatList({ge::FORMAT_ND});
    Output("y").Follow("x", FollowType::DTYPE).FormatList({ge::FORMAT_NDC1HWC0});
    Attr("strides").ListInt();
    Attr("pads").ListInt();
    Attr("dilations").ListInt();
    AICore().AddConfig("ascend910b").AddConfig("ascend910_93").AddConfig("ascend950");
  }
};
OP_ADD(Conv3d);

}  // namespace ops
