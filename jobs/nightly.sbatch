#!/usr/bin/env bash
# The nightly run, which books the next night itself:  sbatch jobs/nightly.sbatch [options]
# The options are crowdspin-nightly's. `scancel --name crowdspin-nightly` ends the series.
#SBATCH --job-name=crowdspin-nightly --ntasks=2 --cpus-per-task=2 --time=1:00:00
#SBATCH --no-requeue --output=nightly-%j.out
# shellcheck source=jobs/common.sh
source "${CROWDSPIN_JOBS:-$SLURM_SUBMIT_DIR/jobs}/common.sh" || exit

# The next night is booked first, so that no failure or dead node can end the series. A bare time
# of day means its next occurrence. --accept holds for this night alone.
next=()
for word in "$@"; do [[ $word == --accept ]] || next+=("$word"); done
sbatch "--begin=$CROWDSPIN_NIGHTLY_AT" "--ntasks=$SLURM_NTASKS" "--cpus-per-task=$OMP_NUM_THREADS" \
  "--partition=$SLURM_JOB_PARTITION" "--time=$(squeue --noheader --jobs "$this_job" --format %l)" \
  ${SLURM_JOB_ACCOUNT:+"--account=$SLURM_JOB_ACCOUNT"} ${SLURM_JOB_QOS:+"--qos=$SLURM_JOB_QOS"} \
  ${SLURM_MEM_PER_NODE:+"--mem=$SLURM_MEM_PER_NODE"} \
  ${SLURM_MEM_PER_CPU:+"--mem-per-cpu=$SLURM_MEM_PER_CPU"} \
  "$CROWDSPIN_JOBS/nightly.sbatch" "${next[@]}"

crowdspin-nightly "--launcher=${launcher[*]}" "$@"
