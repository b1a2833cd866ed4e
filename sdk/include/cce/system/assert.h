// Stands in front of the system's <assert.h>, which redefines assert each time that it is included. The
// kernel's assert must survive that: its header is precompiled, so it always comes first.
#ifndef BELAY_ASSERT
#include_next <assert.h>
#endif
