#!/usr/bin/env bash
# Fuzzes the parsers with libFuzzer, AddressSanitizer and UBSan. It needs clang.
#
#     tests/fuzz/run.sh [SECONDS [TARGET...]]
#
# Each target is a .cpp file here. Its corpus and findings stay in build/fuzz/TARGET.
set -euo pipefail
cd "$(dirname "$0")/../.."
here=$PWD/tests/fuzz

seconds=${1:-600}
targets=("${@:2}")
((${#targets[@]})) || mapfile -t targets < <(basename -s .cpp "$here"/*.cpp)

cmake -S . -B build/fuzz -G Ninja -DCMAKE_CXX_COMPILER=clang++ -DCMAKE_C_COMPILER=clang \
  -DCMAKE_CXX_FLAGS=-fsanitize=fuzzer-no-link -DCROWDSPIN_SANITIZE=ON -DCROWDSPIN_FUZZERS=ON \
  -DCMAKE_UNITY_BUILD=ON >/dev/null
cmake --build build/fuzz --target "${targets[@]/#/fuzz_}"

for target in "${targets[@]}"; do
  mkdir -p "build/fuzz/$target/corpus"
  (
    cd "build/fuzz/$target"
    # A line of dashes divides the seeds. The zeros leave each target's switches at their defaults.
    csplit --quiet --suppress-matched --prefix corpus/seed "$here/$target.txt" '/^----$/' '{*}'
    for seed in corpus/seed*; do head -c 32 /dev/zero >>"$seed"; done
    "../bin/fuzz_$target" -max_total_time="$seconds" -max_len=1024 -timeout=20 \
      -dict="$here/words.dict" corpus
  )
done
