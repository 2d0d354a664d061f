#!/bin/sh
# Measures, merges, emits a standalone header and builds with it, all in the current folder. Needs hone on the PATH.
set -eu
source=$(dirname -- "$0")

c++ -std=c++17 -O2 "$source/measure.cpp" -o measure
for n in 128 2048; do
  ./measure $n >results-$n.json
  hone merge results-$n.json --db db --family my_transpose --device-name 'my machine' --precision f32 --problem n=$n
done
hone emit --db db --out tuned
c++ -std=c++17 -O2 -I. "$source/main.cpp" -o transpose
./transpose
