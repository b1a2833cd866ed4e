#include "belay/support/arithmetic.h"
#include "op_common/op_host/tiling_base_class.h"
#include "op_common/op_host/tiling_base_util.h"

namespace Ops::Base {

const gert::Shape& EnsureNotScalar(const gert::Shape& inShape) {
  static const gert::Shape kOneElement = {1};
  return inShape.IsScalar() ? kOneElement : inShape;
}

TilingBaseClass::~TilingBaseClass() = default;

ge::graphStatus TilingBaseClass::DoTiling() {
  using Self = TilingBaseClass;
  for (const auto step : {&Self::GetShapeAttrsInfo, &Self::GetPlatformInfo}) {
    if (const ge::graphStatus status = (this->*step)()) return status;
  }
  if (!IsCapable()) return ge::GRAPH_PARAM_INVALID;
  for (const auto step :
       {&Self::DoOpTiling, &Self::DoLibApiTiling, &Self::GetWorkspaceSize, &Self::PostTiling}) {
    if (const ge::graphStatus status = (this->*step)()) return status;
  }
  context_->SetTilingKey(GetTilingKey());
  DumpTilingInfo();
  return ge::GRAPH_SUCCESS;
}

uint32_t TilingBaseClass::CalcTschBlockDim(uint32_t sliceNum, uint32_t aicCoreNum, uint32_t aivCoreNum) {
  if (aicCoreNum == 0 || aicCoreNum > aivCoreNum) return sliceNum;
  return belay::ceil_div(sliceNum, aivCoreNum / aicCoreNum);
}

}  // namespace Ops::Base
