#!/usr/bin/env bash
# Flows among series:  sbatch jobs/lag-grid.sbatch --input FILE [options of transfer]
#SBATCH --job-name=crowdspin-lag-grid --ntasks=4 --cpus-per-task=4 --time=1:00:00
#SBATCH --requeue --open-mode=append --signal=USR1@90
# shellcheck source=jobs/common.sh
source "${CROWDSPIN_JOBS:-$SLURM_SUBMIT_DIR/jobs}/common.sh" || exit

run_and_requeue transfer "$@"
