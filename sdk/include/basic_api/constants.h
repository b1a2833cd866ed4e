// Sizes and limits of the hardware.
#pragma once

#include "belay/operator/type_tables.h"
#include "cce/language.h"

namespace AscendC {

constexpr uint16_t ONE_BLK_SIZE = belay::kBlockBytes;
constexpr uint16_t ONE_BLOCK_SIZE = ONE_BLK_SIZE;
constexpr uint16_t ONE_REPEAT_BYTE_SIZE = belay::kRepeatBytes;
constexpr uint8_t ONE_BYTE_BIT_SIZE = 8;
constexpr uint8_t MAX_REPEAT_TIMES = 255;
constexpr int32_t CACHE_LINE_SIZE = 64;

constexpr int32_t DEFAULT_BLK_NUM = belay::kBlocksPerRepeat;
constexpr uint8_t DEFAULT_BLK_STRIDE = 1;
constexpr uint8_t DEFAULT_REPEAT_STRIDE = 8;
constexpr uint8_t HALF_DEFAULT_REPEAT_STRIDE = 4;
constexpr uint8_t ONE_FOURTH_DEFAULT_REPEAT_STRIDE = 2;

constexpr int32_t B8_BYTE_SIZE = 1;
constexpr int32_t B16_BYTE_SIZE = 2;
constexpr int32_t B32_BYTE_SIZE = 4;
constexpr int32_t B64_BYTE_SIZE = 8;
constexpr int32_t B8_DATA_NUM_PER_BLOCK = 32;
constexpr int32_t B16_DATA_NUM_PER_BLOCK = 16;
constexpr int32_t B32_DATA_NUM_PER_BLOCK = 8;
constexpr int32_t B16_DATA_NUM_PER_REPEAT = 128;
constexpr int32_t B32_DATA_NUM_PER_REPEAT = 64;
constexpr uint32_t ONE_BLK_HALF_NUM = 16;
constexpr uint32_t ONE_BLK_FLOAT_NUM = 8;
constexpr uint32_t ONE_REPEAT_HALF_SIZE = 128;
constexpr uint32_t ONE_REPEAT_FLOAT_SIZE = 64;
constexpr int32_t INT4_TWO = 2;

constexpr int32_t BLOCK_CUBE = 16;
constexpr int32_t CUBE_MAX_SIZE = 256;
constexpr int32_t BYTE_PER_FRACTAL = 512;
constexpr int32_t DEFAULT_C0_SIZE = 32;

constexpr uint32_t TOTAL_UB_SIZE = ASC_UB_SIZE;
// The vendor's libraries keep the last 8 KiB of the smaller UB for themselves.
constexpr uint32_t TMP_UB_SIZE = 8 * 1024;
constexpr uint32_t TOTAL_VEC_LOCAL_SIZE = __NPU_ARCH__ == 2201 ? ASC_UB_SIZE - TMP_UB_SIZE : ASC_UB_SIZE;
constexpr uint32_t TMP_UB_OFFSET = TOTAL_VEC_LOCAL_SIZE;
constexpr uint32_t TOTAL_L1_SIZE = ASC_L1_SIZE;
constexpr uint32_t TOTAL_L0A_SIZE = ASC_L0A_SIZE;
constexpr uint32_t TOTAL_L0B_SIZE = ASC_L0B_SIZE;
constexpr uint32_t TOTAL_L0C_SIZE = ASC_L0C_SIZE;
constexpr uint64_t RESERVED_WORKSPACE = belay::kSystemWorkspaceBytes;

// The kernel of an operator package has these as macros.
#ifndef DT_FLOAT
#define BELAY_ENUMERATOR(name, number, bits, type) DT_##name = number,
enum { BELAY_DATA_TYPES(BELAY_ENUMERATOR) };
#undef BELAY_ENUMERATOR
#endif

#if __NPU_ARCH__ == 3510
constexpr uint32_t VECTOR_REG_WIDTH = 256;
constexpr uint32_t VECTOR_REG_WIDTH_2XVL = 2 * VECTOR_REG_WIDTH;
#endif

}  // namespace AscendC
