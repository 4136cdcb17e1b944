#!/usr/bin/env bash
# A 10,000-surrogate test:  sbatch jobs/surrogate-test.sbatch --input FILE... [options of rhythms]
#SBATCH --job-name=crowdspin-surrogate-test --ntasks=8 --cpus-per-task=4 --time=1:00:00
#SBATCH --requeue --open-mode=append --signal=USR1@90
# shellcheck source=jobs/common.sh
source "${CROWDSPIN_JOBS:-$SLURM_SUBMIT_DIR/jobs}/common.sh" || exit

sets surrogates "$@" || set -- "$@" --surrogates 10000
run_and_requeue rhythms "$@"
