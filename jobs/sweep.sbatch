#!/usr/bin/env bash
# A temperature sweep:  sbatch jobs/sweep.sbatch --network FILE [options of sweep]
#SBATCH --job-name=crowdspin-sweep --ntasks=4 --cpus-per-task=4 --time=1:00:00
#SBATCH --requeue --open-mode=append --signal=USR1@90
# shellcheck source=jobs/common.sh
source "${CROWDSPIN_JOBS:-$SLURM_SUBMIT_DIR/jobs}/common.sh" || exit

run_and_requeue sweep "$@"
