// The vendor's own helpers, which are not in the reference but which programs call.
#pragma once

#include "basic_api/vector_registers.h"
#include "belay/instructions/permute.h"

namespace AscendC {

struct AscendCUtils {
  static BELAY_API void SetOverflow(uint64_t overflows) { SetCtrlSpr<48, 48>(overflows != 0); }

  template <class T>
  static BELAY_API void SetMask(uint64_t high, uint64_t low) {
    SetVectorMask<T>(high, low);
  }
  template <class T>
  static BELAY_API void SetMask(int32_t lanes) {
    SetVectorMask<T>(lanes);
  }
  static BELAY_API void ResetMask() { AscendC::ResetMask(); }
  static BELAY_API int64_t GetRsvdCnt() { return belay::selected_count("GetRsvdCnt"); }

  static constexpr int32_t GetBitSize(int32_t bytes) { return 8 * bytes; }
  static constexpr int32_t GetC0Size() { return belay::kBlockBytes; }
  static constexpr int32_t GetC0Count(int32_t element_bytes) { return GetC0Size() / element_bytes; }
};

}  // namespace AscendC
