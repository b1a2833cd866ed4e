// Short vectors and their constructors are built in.
#pragma once

#include "cce/language.h"
