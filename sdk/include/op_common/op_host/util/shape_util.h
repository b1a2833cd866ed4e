#pragma once

#include "exe_graph/runtime/shape.h"
#include "op_common/op_host/util/opbase_export.h"

namespace Ops {
namespace Base {

bool IsUnknownRank(const gert::Shape& shape);
// True if a dimension is unknown.
bool IsUnknownShape(const gert::Shape& shape);
void SetUnknownRank(gert::Shape& shape);
void SetUnknownShape(int64_t rank, gert::Shape& shape);

}  // namespace Base
}  // namespace Ops
