#include "belay/expression/fused.h"

namespace {

const bool kFused = belay::register_arithmetic<belay::Arithmetic::Xdivy>("Xdivy");

}  // namespace
