#include "device/dense_instruction.h"

namespace belay {

bool DenseInstruction::spell_out(FunctionRef<bool(const Instruction&)> use) const {
  Operand operands[3] = {writes("dst", *destination.region, Footprint::dense(destination.bytes.size()))};
  for (unsigned i = 0; i < source_count; ++i) {
    const char* const role = source_count == 1 ? "src" : i == 0 ? "src0" : "src1";
    operands[1 + i] = reads(role, *sources[i].region, Footprint::dense(sources[i].bytes.size()));
  }
  return use({call, pipe, lanes, operands, 1 + source_count});
}

}  // namespace belay
