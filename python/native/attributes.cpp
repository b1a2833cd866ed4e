#include "attributes.h"

namespace belay::npu {

Attribute attribute_from(const c10::IValue& value, Attribute::Kind kind) {
  using Kind = Attribute::Kind;
  switch (value.isNone() ? Kind::None : kind) {
    case Kind::Bool:
      return Attribute(value.toBool());
    case Kind::Int:
      return Attribute(value.toInt());
    case Kind::Float:
      return Attribute(static_cast<float>(value.toDouble()));
    case Kind::String:
      return Attribute(value.toStringRef().c_str());
    case Kind::Bools:
      return Attribute(value.toBoolList().vec());
    case Kind::Ints:
      return Attribute(value.toIntVector());
    case Kind::Floats: {
      const std::vector<double> wide = value.toDoubleVector();
      return Attribute(std::vector<float>(wide.begin(), wide.end()));
    }
    case Kind::IntLists:
      return Attribute(value.to<std::vector<std::vector<int64_t>>>());
    case Kind::None:
      break;
  }
  return {};
}

}  // namespace belay::npu
