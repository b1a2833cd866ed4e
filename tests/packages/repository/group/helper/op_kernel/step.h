#pragma once

struct Step {
  float size;
};
