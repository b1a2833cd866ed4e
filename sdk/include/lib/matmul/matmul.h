#pragma once

#include "adv_api/matmul/matmul.h"
