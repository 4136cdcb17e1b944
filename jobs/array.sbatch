#!/usr/bin/env bash
# One job for each line of LIST, which names an input file. Line 3, a/b.csv, gives 3-b.h5.
#   sbatch --array=1-N jobs/array.sbatch LIST COMMAND [options of that command]
#SBATCH --job-name=crowdspin-array --ntasks=1 --cpus-per-task=4 --time=1:00:00
#SBATCH --requeue --open-mode=append --signal=USR1@90
# shellcheck source=jobs/common.sh
source "${CROWDSPIN_JOBS:-$SLURM_SUBMIT_DIR/jobs}/common.sh" || exit

usage="usage: sbatch --array=1-N array.sbatch LIST COMMAND [options]"
line=${SLURM_ARRAY_TASK_ID:?$usage}
list=${1:?$usage}
command=${2:?$usage}
shift 2

file=$(sed -n -e "1s/^\xEF\xBB\xBF//; s/\r$//; ${line}p" -- "$list")
[[ -n $file ]] || { echo "$list has no file on line $line. Lines count from 1." >&2 && exit 2; }
name=${file##*/}
case $command in
  sweep | trace | threshold) option=network ;;
  *) option=input ;;
esac
run_and_requeue "$command" "--$option=$file" "--output=$line-${name%.*}.h5" "$@"
