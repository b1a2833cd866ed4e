#pragma once

template <class T>
__aicore__ inline void Store(GM_ADDR address, T value) {
  *reinterpret_cast<__gm__ T*>(address) = value;
}
