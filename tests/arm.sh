#!/usr/bin/env bash
# Cross-compiles the modules that have vector kernels for 64-bit Arm, and runs their tests under
# emulation: tests/arm.sh FOLDER [MODULE...]. It needs Debian with g++-aarch64-linux-gnu and
# qemu-user, and fetches the Arm libraries into FOLDER without installing them.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
mkdir -p "${1:?name a folder to work in}"
cd "$1"
shift
(($# > 0)) || set -- signal information maxent cooperation table

if [[ ! -d system ]]; then
  mkdir -p apt/lists/partial apt/archives/partial
  touch apt/status
  apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o "Dir::State=$PWD/apt"
    -o "Dir::State::status=$PWD/apt/status" -o "Dir::Cache=$PWD/apt")
  "${apt[@]}" update
  "${apt[@]}" install --download-only --no-install-recommends libhwy-dev libfmt-dev libfftw3-dev \
    libxxhash-dev libgtest-dev libgmock-dev libigraph3 libicu-dev zlib1g-dev
  for package in apt/archives/*.deb; do dpkg-deb --extract "$package" system; done
fi
libraries=$PWD/system/usr/lib/aarch64-linux-gnu
search=$libraries:$libraries/blas:$libraries/lapack:$PWD/system/lib/aarch64-linux-gnu

compile=(aarch64-linux-gnu-g++ -std=c++20 -O1 -fopenmp -fno-math-errno -Wno-psabi
  -DEIGEN_DONT_PARALLELIZE
  -march=armv8-a+crypto -DHWY_DISABLED_TARGETS=0xFFF8000LL # as in cmake/Dependencies.cmake
  "-I$root/include" "-I$root/src" "-I$root/tests" -isystem /usr/include/eigen3
  -isystem /usr/include/igraph -idirafter /usr/include)

# build FOLDER: an archive of a folder's sources. As in CMake, kernels stand alone.
build() {
  local name=${1//\//-} source
  [[ -z $(find "$root/$1" "$root/include" -newer "$name.a" 2>&1) ]] && return
  find "$root/$1" -name '*.cpp' ! -name '*_simd.cpp' -printf '#include "%p"\n' | sort >"$name.cpp"
  for source in "$name.cpp" "$root/$1"/*_simd.cpp; do
    [[ ! -e $source ]] || "${compile[@]}" -c "$source" -o "$name+${source##*/}.o"
  done
  aarch64-linux-gnu-ar rcs "$name.a" "$name"+*.o
}

for module in "$@"; do
  uses=(core)
  [[ $module != cooperation ]] || uses=(network tasks core)
  archives=()
  for folder in "tests/$module" "src/$module" "${uses[@]/#/src/}"; do
    build "$folder"
    archives+=("${folder//\//-}.a")
  done
  "${compile[@]}" -o "test_$module" -Wl,--whole-archive "${archives[@]}" -Wl,--no-whole-archive \
    "-Wl,-rpath-link,$search" "$libraries"/lib{gmock,gtest_main,gtest,z}.a \
    "$libraries"/lib{hwy,hwy_contrib,fmt,fftw3,fftw3f,xxhash,icuuc}.so "$libraries/libigraph.so.3"
  qemu-aarch64 -cpu neoverse-n1 -L /usr/aarch64-linux-gnu -E "LD_LIBRARY_PATH=$search" \
    "./test_$module" --gtest_brief=1
done
