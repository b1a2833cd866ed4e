// The free functions of namespace op.

#include "belay/operator/data_type.h"
#include "expression/promotion.h"
#include "op_common/op_host/infershape_broadcast_util.h"
#include "opdev/data_type_utils.h"
#include "opdev/platform.h"
#include "opdev/shape_utils.h"
#include "operator/formats.h"
#include "operator/names.h"
#include "runtime/context.h"

namespace op {
namespace {

bool is_ordinary(DataType type) {
  return IsIntegralType(type, true) || IsFloatingType(type) || IsComplexType(type);
}

}  // namespace

bool CanCast(DataType from, DataType to) {
  if (!is_ordinary(from) || !is_ordinary(to)) return from == to;
  return can_cast(belay::element_type(from), belay::element_type(to));
}

DataType PromoteType(DataType a, DataType b) {
  const auto mixes = [](DataType type) {
    return is_ordinary(type) && !CheckType(type, {ge::DT_UINT16, ge::DT_UINT32, ge::DT_UINT64});
  };
  if (a == b) return a;
  if (!mixes(a) || !mixes(b)) return ge::DT_UNDEFINED;
  // The one place where the vendor's table differs from PyTorch's.
  if (CheckType(ge::DT_COMPLEX32, {a, b}) && CheckType(ge::DT_BF16, {a, b})) return ge::DT_COMPLEX32;
  return belay::data_type_of(promote(belay::element_type(a), belay::element_type(b)));
}

ge::AscendString ToString(DataType dataType) { return belay::name_of(dataType); }

ge::AscendString ToString(const std::initializer_list<DataType>& dataTypes) {
  std::string names;
  for (const DataType type : dataTypes) names.append(names.empty() ? "" : ", ").append(belay::name_of(type));
  return ("[" + names + "]").c_str();
}

void ToShape(const int64_t* dims, uint64_t dimNum, Shape& shape) {
  shape.SetScalar();
  for (uint64_t axis = 0; axis < dimNum; ++axis) shape.AppendDim(dims[axis]);
}

bool BroadcastInferShape(const Shape& self, const Shape& other, Shape& broadcastShape) {
  return Ops::Base::BroadcastShape(&self, &other, &broadcastShape);
}

bool IsPrivateFormat(Format format) { return !belay::is_plain(format); }

bool Validate(const aclTensor* tensor) {
  if (tensor == nullptr || tensor->strides.size() != tensor->view.shape.GetDimNum()) return false;
  if (tensor->IsEmpty() || tensor->view.is_blocked()) return true;
  const auto [first, last] = tensor->view.extent();
  return tensor->offset + first >= 0 && tensor->offset + last < tensor->GetStorageShape().GetShapeSize();
}

#define BELAY_NAME(name) #name,
constexpr const char* kSocVersions[] = {BELAY_SOC_VERSIONS(BELAY_NAME)};
#undef BELAY_NAME

ge::AscendString ToString(SocVersion socVersion) {
  const auto index = static_cast<size_t>(socVersion);
  return index < std::size(kSocVersions) ? kSocVersions[index] : "RESERVED_VERSION";
}

SocVersion PlatformInfo::GetSocVersion() const {
  return static_cast<SocVersion>(std::ranges::find(kSocVersions, belay::upper_case(chip_.family)) -
                                 kSocVersions);
}

int32_t PlatformInfo::GetDeviceId() const { return belay::current_device_or_first(); }

}  // namespace op
