#pragma once

// Defined in common/src.
float StepSize();
