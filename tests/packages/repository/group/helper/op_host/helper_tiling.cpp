#include <nlohmann/json_fwd.hpp>

#include "group/helper/op_host/helper.h"
#include "helper/op_kernel/step.h"
#include "log/log.h"
#include "register/op_impl_registry.h"
#include "shift/op_kernel/shift_key.h"
#include "step_size.h"
#include "toolchain/slog.h"

float OffsetOfThe950();

static ge::graphStatus Tile(gert::TilingContext* context) {
  if (context->GetInputDesc(0)->GetStorageFormat() != ge::FORMAT_NHWC) {
    OpLogSub(OP, DLOG_ERROR, Ops::Base::GetOpInfo(context), "x is not in %s", "NHWC");
    REPORT_INNER_ERR_MSG("E89999", "x is not in %s", "NHWC");
    dlog_error(OP, "debugging is %d", CheckLogLevel(OP, DLOG_DEBUG));
    return ge::GRAPH_FAILED;
  }
  context->GetTilingData<Step>()->size = StepSize() + Factor() + OffsetOfThe950();
  context->SetTilingKey(GET_TPL_TILING_KEY(C_DT_FLOAT));
  return context->SetBlockDim(1);
}

IMPL_OP_OPTILING(Shift).Tiling(Tile);
