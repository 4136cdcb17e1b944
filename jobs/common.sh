# shellcheck shell=bash
# What the sbatch scripts share.
set -uo pipefail
# shellcheck source=jobs/site.sh
source "$(dirname "${BASH_SOURCE[0]}")/site.sh"

# srun does not inherit --cpus-per-task. It binds each rank to that many cores, one for each thread.
export OMP_NUM_THREADS=${SLURM_CPUS_PER_TASK:-1}
launcher=(srun "--mpi=$CROWDSPIN_MPI_PLUGIN" "--cpus-per-task=$OMP_NUM_THREADS" --cpu-bind=cores)
# Where a site kills a step at its first non-zero exit, status 75 would be lost. --wait still ends
# the ranks that a crashed one leaves behind.
launcher+=(--kill-on-bad-exit=0 --wait=60)

# An array's last job has the array's own number, which would name all of its jobs.
this_job=$SLURM_JOB_ID
[[ -z ${SLURM_ARRAY_TASK_ID:-} ]] || this_job=${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID

# sets OPTION ARGUMENT...: whether the arguments, or the --config file among them, set the option.
sets() {
  local option=$1 previous='' word
  shift
  for word in "$@"; do
    [[ ${word%%=*} != "--$option" ]] || return 0
    if [[ $previous == --config || $word == --config=* ]]; then
      ! grep -qiE "^[[:space:]-]*${option}[[:space:]]*=" -- "${word#--config=}" || return 0
    fi
    previous=$word
  done
  return 1
}

# Runs crowdspin on the allocation. If it stops early with a checkpoint, the job goes back in the
# queue, and its next start resumes.
run_and_requeue() {
  "${launcher[@]}" "$(command -v crowdspin || echo crowdspin)" "$@"
  local status=$?
  ((status == 75)) || exit $status
  if ((${SLURM_RESTART_COUNT:-0} >= CROWDSPIN_MAX_REQUEUES)); then
    echo "Unfinished after $CROWDSPIN_MAX_REQUEUES requeues. Submit it again to go on." >&2
  elif [[ $(squeue --noheader --jobs "$this_job" --format %T) == RUNNING ]]; then # not cancelled
    scontrol requeue "$this_job"
  fi
  exit $status
}
