#include "data_types.h"

#include <algorithm>

#include "torch_npu/csrc/framework/utils/OpPreparation.h"

namespace belay::npu {
namespace {

struct TypeNames {
  c10::ScalarType torch;
  aclDataType acl;
};

constexpr TypeNames kTypes[] = {
    {c10::kFloat, ACL_FLOAT},
    {c10::kHalf, ACL_FLOAT16},
    {c10::kBFloat16, ACL_BF16},
    {c10::kDouble, ACL_DOUBLE},
    {c10::kChar, ACL_INT8},
    {c10::kShort, ACL_INT16},
    {c10::kInt, ACL_INT32},
    {c10::kLong, ACL_INT64},
    {c10::kByte, ACL_UINT8},
    {c10::kUInt16, ACL_UINT16},
    {c10::kUInt32, ACL_UINT32},
    {c10::kUInt64, ACL_UINT64},
    {c10::kBool, ACL_BOOL},
    {c10::kComplexHalf, ACL_COMPLEX32},
    {c10::kComplexFloat, ACL_COMPLEX64},
    {c10::kComplexDouble, ACL_COMPLEX128},
    {c10::kFloat8_e5m2, ACL_FLOAT8_E5M2},
    {c10::kFloat8_e4m3fn, ACL_FLOAT8_E4M3FN},
    {c10::kFloat8_e8m0fnu, ACL_FLOAT8_E8M0},
};

}  // namespace

aclDataType acl_type_of(c10::ScalarType type) {
  const auto* names = std::ranges::find(kTypes, type, &TypeNames::torch);
  return names != std::end(kTypes) ? names->acl : ACL_DT_UNDEFINED;
}

c10::ScalarType scalar_type_of(aclDataType type) {
  const auto* names = std::ranges::find(kTypes, type, &TypeNames::acl);
  TORCH_CHECK(names != std::end(kTypes), "PyTorch has no type for aclDataType ", static_cast<int>(type));
  return names->torch;
}

}  // namespace belay::npu

aclDataType at_npu::native::OpPreparation::convert_to_acl_data_type(const at::ScalarType& type) {
  return belay::npu::acl_type_of(type);
}
