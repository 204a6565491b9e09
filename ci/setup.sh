# shellcheck shell=bash
# What the scripts beside this file share: installing packages, and building. Everything here writes
# to standard error, so that a script's standard output is opbench's alone.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
# shellcheck disable=SC2034  # The scripts that source this use it.
build=${OPBENCH_BUILD_DIR:-$root/build}
catalog=ON

build_packages=(
  g++ cmake ninja-build ccache git libbenchmark-dev libboost-program-options-dev libcereal-dev
  libdnnl-dev libdw-dev libeigen3-dev libelf-dev libexpat1-dev libfmt-dev libjs-chart.js libsqlite3-dev
  libssl-dev libtomlplusplus-dev libzydis-dev rapidjson-dev valgrind
)

is_installed() {
  [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$1" 2>/dev/null) == installed ]]
}

# Installs those of the Debian packages that are missing.
install_packages() {
  if ! command -v apt-get >/dev/null; then
    echo "There is no apt here. If the build fails, install your system's equivalents of: $*" >&2
    return
  fi
  local missing=() package sudo=()
  for package in "$@"; do
    is_installed "$package" || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
      echo "As root, run: apt-get install ${missing[*]}" >&2
      return 1
    fi
    sudo=(sudo)
  fi
  echo "Installing ${missing[*]}" >&2
  # One unreachable source fails the update, though the others may well have the packages.
  "${sudo[@]}" apt-get update -qq >&2 || true
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# Installs what every build needs.
install_for_build() {
  install_packages "${build_packages[@]}" || return
  if [[ -z ${CXX:-} ]] && command -v g++ >/dev/null && (($(g++ -dumpversion | cut -d. -f1) < 12)); then
    install_packages g++-12 || return
    export CXX=g++-12
  fi
}

# Installs what the tests need too.
install_for_tests() {
  install_for_build && install_packages libgtest-dev libgmock-dev catch2 clang libomp-dev python3-numpy \
    python3-pytest python3-pytest-benchmark fish zsh
}

has_gpu() { [[ -e /dev/nvidiactl || -e /dev/dxg ]]; }

# The option that compiles CUDA only where there is a GPU to run it on.
cuda_option() {
  if has_gpu; then echo -DOPBENCH_CUDA=AUTO; else echo -DOPBENCH_CUDA=OFF; fi
}

# configure FOLDER [CMAKE_OPTION...]
configure() {
  local folder=$1 options=(-DOPBENCH_CATALOG="$catalog" "${@:2}")
  if command -v ccache >/dev/null; then
    # Lets checkouts in different places share the cache.
    export CCACHE_BASEDIR=$root CCACHE_NOHASHDIR=1
    options+=(-DCMAKE_{CXX,CUDA}_COMPILER_LAUNCHER=ccache --no-warn-unused-cli)
  fi
  [[ -e $folder/CMakeCache.txt ]] || options+=(-G Ninja)
  cmake -S "$root" -B "$folder" --log-level=WARNING "${options[@]}" |
    sed '/^-- /d; /^Not searching for unused/d' >&2
}

# Sets up the one build that is both tested and linted.
configure_for_tests() {
  local options=(-DBUILD_TESTING=ON)
  [[ -e $build/CMakeCache.txt ]] || options+=("$(cuda_option)")
  # Kernels that no GPU will run are compiled for one architecture, which saves time.
  [[ -e $build/CMakeCache.txt || -n ${CUDAARCHS:-} ]] || has_gpu || options+=(-DCMAKE_CUDA_ARCHITECTURES=90-real)
  [[ -z ${CI:-} ]] || options+=(-DOPBENCH_WERROR=ON -DOPBENCH_CUDA=AUTO -DOPBENCH_ONEDNN=ON)
  [[ -z ${OPBENCH_TORCH:-} ]] || options+=("-DOPBENCH_TORCH=$(realpath "$OPBENCH_TORCH")")
  configure "$build" "${options[@]}"
}

# compile FOLDER [TARGET]
compile() {
  cmake --build "$1" --parallel "$(nproc)" --target "${2:-all}" >&2
}

# from_conda PACKAGE: installs it from conda-forge, unless it is there, and prints its prefix.
from_conda() {
  local prefix=$build-conda/${1%%=*}
  if [[ ! -d $prefix/conda-meta ]]; then
    if ! command -v micromamba >/dev/null; then
      echo "$1 comes from conda-forge; install micromamba to get it" >&2
      return 1
    fi
    micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$1" >&2 || return
  fi
  echo "$prefix"
}

# from_pypi REQUIREMENT...: installs them into the build's own environment, and prints its prefix.
from_pypi() {
  local prefix=$build-venv
  install_packages python3-venv || return
  [[ -x $prefix/bin/pip ]] || python3 -m venv "$prefix" >&2 || return
  "$prefix/bin/pip" install --quiet --disable-pip-version-check "$@" >&2 || return
  echo "$prefix"
}

# Sets $opbench to $OPBENCH, if that names a program; or else builds one. Status 1 means a slowdown,
# so a failed build ends the script with 3.
provide_opbench() {
  opbench=${OPBENCH:-}
  [[ -z $opbench ]] || return 0
  local options=()
  [[ -e $build/CMakeCache.txt ]] || options=(-DBUILD_TESTING=OFF "$(cuda_option)")
  { install_for_build && configure "$build" "${options[@]}" && compile "$build" opbench; } || exit 3
  opbench=$(realpath --relative-base=. "$build/bin/opbench")
  [[ $opbench == */* ]] || opbench=./$opbench
}
