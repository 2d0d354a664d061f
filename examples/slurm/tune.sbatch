#!/bin/sh
#SBATCH --job-name=hone-tune
#SBATCH --output=hone-tune-%A-%a.log
#SBATCH --requeue
# A shard that is requeued resumes from its journal.
exec hone tune --shard "$SLURM_ARRAY_TASK_ID/$SLURM_ARRAY_TASK_COUNT" --out "results/$SLURM_ARRAY_TASK_ID" "$@"
