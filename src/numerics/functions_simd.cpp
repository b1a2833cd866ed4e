#include "belay/numerics/functions.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "numerics/functions_simd.cpp"
#include <hwy/foreach_target.h>

#include "numerics/functions-inl.h"

HWY_BEFORE_NAMESPACE();
namespace belay::HWY_NAMESPACE {

template <Function function>
struct Evaluate {
  static HWY_INLINE auto apply(LoopMode, auto... lanes) { return compute<function>(lanes...); }
};

const LoopBody* find_function(Function function) {
  static constexpr auto kBodies = tabulate<Function, kFunctionCount>([]<Function function> {
    return kBodyOf<
        MapStep<working_type(function), working_type(function), arity_of(function), Evaluate<function>>>;
  });
  return body_at(kBodies, function);
}

}  // namespace belay::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace belay {

HWY_EXPORT(find_function);

Loop function_loop(Function function) { return Loop(HWY_DYNAMIC_DISPATCH(find_function)(function)); }

}  // namespace belay
#endif
