# ./dev fuzz. Sourced by ./dev. See docs/development.md.
# shellcheck shell=bash disable=SC2154

# fuzz_one TARGET SECONDS: prints a row of the table, and fails if it found something.
fuzz_one() {
  local target=$1 work=$root/.cache/fuzz/$1 verdict=nothing
  mkdir -p "$work/corpus"
  CMOCKA_TEST_ABORT=1 UBSAN_OPTIONS=${UBSAN_OPTIONS:-print_stacktrace=1} unrandomised \
    "$root/build-fuzz/tests/fuzz/tephra_fuzz" "--target=$target" "--seconds=$2" \
    "-dict=$root/tests/fuzz/words/$target.dict" "-artifact_prefix=$work/" \
    -max_len=4096 -timeout=30 -detect_leaks=0 -print_final_stats=1 \
    "$work/corpus" "$root/tests/fuzz/inputs/$target" >"$work/log" 2>&1 ||
    verdict="see ${work#"$root"/}/log"
  awk -v target="$target" -v verdict="$verdict" '
    /^stat::number_of_executed_units/ { runs = $2 }
    /^#[0-9]+.* cov: / { edges = $4; features = $6 }
    END { printf "%-10s %10d %6d %9d  %s\n", target, runs, edges, features, verdict }' "$work/log"
  [[ $verdict == nothing ]]
}

command_fuzz() {
  local seconds=600 known=("$root"/tests/fuzz/inputs/*) target status=0
  known=("${known[@]##*/}")
  if [[ ${1:-} == --seconds ]]; then
    [[ ${2:-} =~ ^[1-9][0-9]*$ ]] || die 2 "--seconds needs a whole number above 0"
    seconds=$2
    shift 2
  fi
  if (($# == 0)); then set -- "${known[@]}"; fi
  for target; do
    [[ " ${known[*]} " == *" $target "* ]] ||
      die 2 "there is no fuzz target \"$target\": choose from ${known[*]}"
  done

  need "${build_packages[@]}" "${fuzz_packages[@]}"
  CC=clang configure build-fuzz -DTEPHRA_TESTS=ON -DTEPHRA_SANITIZE=address,undefined \
    -DCMAKE_C_FLAGS=-fsanitize=fuzzer-no-link "-DCMAKE_C_FLAGS_RELWITHDEBINFO=-O1 -g1 -DNDEBUG"
  compile build-fuzz tephra_fuzz
  say "Fuzzing each target for $seconds seconds of processor time"
  printf '%-10s %10s %6s %9s  %s\n' target runs edges features found
  for target; do fuzz_one "$target" "$seconds" || status=1; done
  return $status
}
