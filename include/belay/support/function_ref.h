#pragma once

#include <type_traits>
#include <utility>

namespace belay {

template <class Signature>
class FunctionRef;

// A borrowed callable: passes a lambda across the library boundary without allocating.
template <class Result, class... Args>
class FunctionRef<Result(Args...)> {
 public:
  template <class F, class = std::enable_if_t<std::is_invocable_r_v<Result, const F&, Args...>>>
  FunctionRef(const F& function)
      : function_(&function), invoke_([](const void* f, Args... args) -> Result {
          return (*static_cast<const F*>(f))(std::forward<Args>(args)...);
        }) {}

  Result operator()(Args... args) const { return invoke_(function_, std::forward<Args>(args)...); }

 private:
  const void* function_;
  Result (*invoke_)(const void*, Args...);
};

}  // namespace belay
