# shellcheck shell=bash
# All that is particular to your cluster. Every job script reads this file. Source it yourself
# before calling sbatch, so that the SBATCH_ settings apply and the scripts work from any folder.

CROWDSPIN_JOBS=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
export CROWDSPIN_JOBS

# export SBATCH_ACCOUNT=my-project
# export SBATCH_PARTITION=compute
# module load openmpi hdf5
# eval "$(micromamba shell hook --shell bash)" && micromamba activate crowdspin

# Where the programs are: in a checkout's build, or in the prefix that holds this folder.
PATH=${CROWDSPIN_BUILD:-$CROWDSPIN_JOBS/../build}/bin:$CROWDSPIN_JOBS/../../../bin:$PATH

: "${CROWDSPIN_MPI_PLUGIN:=pmix}" # One of `srun --mpi=list`
: "${CROWDSPIN_MAX_REQUEUES:=20}"
: "${CROWDSPIN_NIGHTLY_AT:=02:00}"
