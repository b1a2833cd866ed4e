// The card has a kernel for each pattern of kept and reduced axes. Belay has one for all, and tells apart
// only what operators look for: no elements (PatternID 0), nothing to reduce (100), and the rest (11).
#pragma once

#include "ascendc/host_api/tiling/template_argument.h"

#define REDUCE_TPL_PARAM uint32_t PatternID, uint32_t LoopARCount, uint32_t LoopInnerARCount
#define REDUCE_TPL_VALUE PatternID, LoopARCount, LoopInnerARCount

#define REDUCE_TPL_KEY_DECL()                                           \
  ASCENDC_TPL_UINT_DECL(PatternID, 8, ASCENDC_TPL_UI_LIST, 0, 11, 100), \
      ASCENDC_TPL_UINT_DECL(LoopARCount, 1, ASCENDC_TPL_UI_LIST, 0),    \
      ASCENDC_TPL_UINT_DECL(LoopInnerARCount, 1, ASCENDC_TPL_UI_LIST, 0)
#define REDUCE_TPL_KEY_DECL_NON_CONTIGUOUS REDUCE_TPL_KEY_DECL
#define REDUCE_TPL_KEY_DECL_BATCH_INVARIANT REDUCE_TPL_KEY_DECL

#define BELAY_REDUCE_SEL()                                          \
  ASCENDC_TPL_UINT_SEL(PatternID, ASCENDC_TPL_UI_LIST, 0, 11, 100), \
      ASCENDC_TPL_UINT_SEL(LoopARCount, ASCENDC_TPL_UI_LIST, 0),    \
      ASCENDC_TPL_UINT_SEL(LoopInnerARCount, ASCENDC_TPL_UI_LIST, 0)
#define REDUCE_TPL_KEY_SEL_EMPTY BELAY_REDUCE_SEL
#define REDUCE_TPL_KEY_SEL_A BELAY_REDUCE_SEL
#define REDUCE_TPL_KEY_SEL_AR_NORMAL BELAY_REDUCE_SEL
#define REDUCE_TPL_KEY_SEL_AR_GROUP BELAY_REDUCE_SEL
#define REDUCE_TPL_KEY_SEL_ARA_NORMAL BELAY_REDUCE_SEL
#define REDUCE_TPL_KEY_SEL_ARA_GROUP BELAY_REDUCE_SEL
#define REDUCE_TPL_KEY_SEL_ARAR_NORMAL BELAY_REDUCE_SEL
#define REDUCE_TPL_KEY_SEL_ARAR_GROUP BELAY_REDUCE_SEL
#define REDUCE_TPL_KEY_SEL_ARARARAR_NORMAL BELAY_REDUCE_SEL
#define REDUCE_TPL_KEY_SEL_ARARARAR_GROUP BELAY_REDUCE_SEL
#define REDUCE_TPL_KEY_SEL_ARARARARA_NORMAL BELAY_REDUCE_SEL
#define REDUCE_TPL_KEY_SEL_ARARARARA_GROUP BELAY_REDUCE_SEL

#define GEN_REDUCE_TILING_KEY(result, key, ...) \
  result = GET_TPL_TILING_KEY((key).patternID, (key).loopARCount, (key).loopInnerARCount, ##__VA_ARGS__)
