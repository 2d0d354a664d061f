#pragma once
#define EACH_STEP(j) for (int j = 0; j < STEP; ++j)
