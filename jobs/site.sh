# shellcheck shell=bash
# All that is particular to your cluster. Every job script reads this file. Source it yourself
# before calling sbatch, so that the SBATCH_ settings apply and the scripts work from any folder.

CROWDSPIN_JOBS=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
export CROWDSPIN_JOBS

# export SBATCH_ACCOUNT=my-project
# export SBATCH_PARTITION=compute
# module load openmpi hdf5
# eval "$(micromamba shell hook --shell bash)" && micromamba activate crowdspin

# Here and not in the scripts, where it would clash with a --mem on the command line.
[[ -n ${SBATCH_MEM_PER_NODE:-} ]] || export SBATCH_MEM_PER_CPU=${SBATCH_MEM_PER_CPU:-1G}

# Where the programs are: in the prefix that holds this folder, or in a checkout's build.
case $CROWDSPIN_JOBS in
  */share/crowdspin/jobs) crowdspin_bin=${CROWDSPIN_BUILD:-${CROWDSPIN_JOBS%/share/*}}/bin ;;
  *) crowdspin_bin=${CROWDSPIN_BUILD:-${CROWDSPIN_JOBS%/*}/build}/bin ;;
esac
[[ $(command -v crowdspin) -ef $crowdspin_bin/crowdspin ]] || PATH=$crowdspin_bin:$PATH
unset crowdspin_bin

: "${CROWDSPIN_MPI_PLUGIN:=pmix}" # One of `srun --mpi=list`
: "${CROWDSPIN_MAX_REQUEUES:=20}"
: "${CROWDSPIN_NIGHTLY_AT:=02:00}"
