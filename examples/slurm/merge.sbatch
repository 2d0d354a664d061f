#!/bin/sh
#SBATCH --job-name=hone-merge
#SBATCH --output=hone-merge-%j.log
exec hone merge results --db db
