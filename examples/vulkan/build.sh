#!/usr/bin/env bash
# From a Vulkan shader to a tuned program, in a copy of this folder. Arguments go to hone tune.
# On Debian, it needs glslang-tools and libvulkan-dev, and mesa-vulkan-drivers where there is no GPU.
set -euo pipefail
cd "$(dirname "$0")"

glslangValidator --quiet -V smooth.comp -o smooth.spv
cc -O2 bench.c -lvulkan -lm -o bench
hone tune --spec smooth.json --out results "$@"
hone emit --spec smooth.json --db results --out .
cc -O2 main.c -lvulkan -o smooth
./smooth
