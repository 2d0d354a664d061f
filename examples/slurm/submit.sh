#!/bin/sh
# Tunes in a job array, and merges once every shard has ended. Run it in a folder that all nodes share:
#   SBATCH_GRES=gpu:1 submit.sh 8 --suite default --precision f16,f32 --budget 10m
set -eu
[ $# -ge 1 ] || { echo "usage: $0 SHARDS [options of hone tune]" >&2; exit 2; }
here=$(dirname -- "$0")
shards=$1
shift

# With one date, no shard supersedes another.
array=$(sbatch --parsable --array="1-$shards" "$here/tune.sbatch" --date "$(date -u +%FT%TZ)" "$@")
# With afterany, the results of the other shards are merged even if a node fails.
sbatch --dependency="afterany:${array%%;*}" "$here/merge.sbatch"
