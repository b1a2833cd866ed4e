// dim3 and the short vectors are built in.
#pragma once

#include "cce/language.h"
