# The parts of `./dev lint`. Sourced by ./dev, and run from the repository's root.
# shellcheck shell=bash disable=SC2154

lint_parts=(format includes shell luacheck luals warnings tidy)

# A strict release build already takes warnings as errors, so nothing need be compiled twice.
if [[ ${TEPHRA_STRICT:-} ]]; then lint_build=build; else lint_build=build-lint; fi

# sources PATTERN: the matching files, each ended by a zero byte.
sources() {
  find . \( -path './build' -o -path './build-*' -o -path './.*' \) -prune -o -name "$1" -print0
}

lint_format() {
  need clang-format:clang-format
  { sources '*.[ch]' && sources '*.cpp'; } | xargs -0 clang-format --dry-run --Werror
}

lint_includes() {
  tools/check_includes_test.sh
  tools/check_includes.sh .
}

lint_shell() {
  need shellcheck:shellcheck
  sources '*.sh' | xargs -0 shellcheck --external-sources dev .ci/run tests/docs/bin/*
}

lint_luacheck() {
  need lua-check:luacheck
  sources '*.lua' | xargs -0 luacheck --quiet --no-color
}

# Debian has no lua-language-server.
lint_luals() {
  local tools=$root/.cache/tools
  PATH=$PATH:$tools/bin
  if ! command -v lua-language-server >/dev/null; then
    command -v micromamba >/dev/null ||
      die 1 "lint needs lua-language-server, which Debian lacks. Either put it on PATH, or" \
        "install micromamba (see \"Micromamba Installation\" in the Mamba project's manual)" \
        "and run this again: it will fetch conda-forge's build into .cache/tools."
    say "About to install lua-language-server from conda-forge into .cache/tools"
    micromamba create --quiet --yes --prefix "$tools" --override-channels --channel conda-forge \
      lua-language-server
  fi
  lua-language-server --check="$root" --checklevel=Warning --check_format=pretty \
    --configpath="$root/.luarc.json" --logpath="$root/.cache/luals" \
    --metapath="$root/.cache/luals/meta" | tr '\r' '\n' | grep -v -e '^ *$' -e '^[>=]'
}

configure_lint() {
  need "${build_packages[@]}" "${test_packages[@]}"
  configure "$lint_build" -DTEPHRA_TESTS=ON -DTEPHRA_WERROR=ON
}

lint_warnings() {
  configure_lint
  compile "$lint_build" all tephra_bench
}

lint_tidy() {
  need clang-tidy:clang-tidy
  configure_lint
  # The analyser's default of 225,000 nodes for each function would take a third of CI's time.
  local flags=(-Wno-error -Wno-unknown-warning-option -Xclang -analyzer-config -Xclang max-nodes=20000)
  # Clang refuses GCC's own tuning flags.
  mkdir -p "$lint_build/tidy"
  sed 's/ -fno-tree-[a-z-]*//g' "$lint_build/compile_commands.json" \
    >"$lint_build/tidy/compile_commands.json"
  # Files for Windows meet only MinGW's warnings, which `./dev windows` takes as errors.
  sources '*.c' | grep -zv -e '_windows\.c$' -e d3d11 -e '/headless_glfw\.c$' |
    xargs -0 -n 1 -P "$jobs" clang-tidy --quiet -p "$lint_build/tidy" \
      "${flags[@]/#/--extra-arg=}" 2>&1 |
    sed '/^[0-9]* warnings\? generated\.$/d'
}

# Every part runs, so that one pass shows all that is wrong.
command_lint() {
  local part status failed=()
  (($# > 0)) || set -- "${lint_parts[@]}"
  for part in "$@"; do
    [[ " ${lint_parts[*]} " == *" $part "* ]] ||
      die 2 "lint has no part \"$part\": choose from ${lint_parts[*]}"
  done
  cd "$root" || exit
  for part in "$@"; do
    say "Lint: $part"
    # Not `(...) || ...`, which would turn set -e off inside the part.
    set +e
    (
      set -e
      "lint_$part"
    )
    status=$?
    set -e
    ((status == 0)) || failed+=("$part")
  done
  ((${#failed[@]} == 0)) || die 1 "lint failed: ${failed[*]}"
  say "Lint passed"
}
