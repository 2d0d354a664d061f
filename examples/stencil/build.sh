#!/usr/bin/env bash
# From a kernel's source to a tuned program that needs no Hone, in the current folder. Arguments go to hone tune.
set -euo pipefail
here=$(dirname "$0")

hone tune --spec "$here/stencil.json" --out results "$@"
hone emit --spec "$here/stencil.json" --db results --out .
cc -O2 -I. "$here/heat.c" -lOpenCL -o heat
./heat
