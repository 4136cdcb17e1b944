#!/usr/bin/env bash
# Installs the Debian packages that are missing: those for building and running, and those of the
# named groups (tests, lint, benchmarks). With environment.yml active, or off Debian, it does
# nothing.
set -euo pipefail

packages=(
  g++ cmake ninja-build pkg-config git dpkg-dev file
  libopenmpi-dev openmpi-bin libhdf5-openmpi-dev
  libboost-program-options-dev libicu-dev libfftw3-dev libhwy-dev
  libeigen3-dev libigraph-dev libfmt-dev libxxhash-dev zlib1g-dev
  pybind11-dev python3-dev python3-numpy python3-pandas python3-xarray
  python3-h5py python3-matplotlib python3-jinja2 python3-openpyxl
  fonts-droid-fallback
)
for group in "$@"; do
  case $group in
    tests)
      packages+=(libgtest-dev libgmock-dev python3-pytest python3-scipy python3-psutil)
      packages+=(python3-h5netcdf python3-networkx python3-mpi4py python3-nbclient)
      packages+=(python3-ipykernel slurmctld slurmd slurm-client munge)
      ;;
    lint) packages+=(clang-format clang-tidy libomp-14-dev flake8 mypy shellcheck) ;;
    benchmarks) packages+=(libbenchmark-dev time python3-networkx) ;;
    *) echo "setup.sh: there is no group '$group'" >&2 && exit 2 ;;
  esac
done

if [[ -x ${CONDA_PREFIX:-/none}/bin/h5pcc ]] || ! command -v apt-get >/dev/null; then
  exit 0
fi

missing=()
for package in "${packages[@]}"; do
  state=$(dpkg-query --show --showformat '${db:Status-Status}' "$package" 2>/dev/null || true)
  [[ $state == installed ]] || missing+=("$package")
done
((${#missing[@]} > 0)) || exit 0

as_root=()
if ((EUID != 0)); then
  if ! command -v sudo >/dev/null; then
    echo "Installing needs root: apt-get install ${missing[*]}" >&2
    echo "Without root, use conda-forge: see docs/installing.md." >&2
    exit 1
  fi
  as_root=(sudo)
fi
echo "Installing ${missing[*]}" >&2
"${as_root[@]}" apt-get update -qq
"${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
  apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
