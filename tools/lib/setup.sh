# shellcheck shell=bash
# What the commands in tools/ share. It sets $root to the top of the checkout.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)

# Meson uses ccache, which lets the build folders share their objects.
export CCACHE_BASEDIR=$root CCACHE_DIR=${CCACHE_DIR:-$root/build/ccache}

footage=/usr/share/forensics-samples/original-files
clip=${HIPCV_CLIP:-$footage/movie1/VID_20191220_170832.mp4}

# Enough to build the plugin, decode and encode, and have real footage.
base_packages=(
  g++ meson ccache pkg-config libhwy-dev libyaml-cpp-dev libexpat1-dev nlohmann-json3-dev libpango1.0-dev fonts-dejavu-core
  libgstreamer1.0-dev libgstreamer-plugins-base1.0-dev
  gstreamer1.0-tools gstreamer1.0-plugins-{base,good,bad,ugly} gstreamer1.0-libav forensics-samples-files
)

face_packages=(gstreamer1.0-opencv opencv-data)
# shellcheck disable=SC2034
test_packages=(
  libgtest-dev libboost-context-dev libopencv-calib3d-dev python3-{gi,numpy,onnx,pil} gir1.2-gst-plugins-base-1.0
  libopencv-objdetect-dev gir1.2-gst-rtsp-server-1.0 ffmpeg "${face_packages[@]}"
)

die() {
  echo "${0##*/}: $*" >&2
  exit 1
}

apt_install() {
  echo "Installing with apt-get: $*"
  local as_root=()
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" >/dev/null
}

# Installs whichever of the base packages and its arguments are missing, and says which.
# With HIPCV_INSTALL=no, it leaves that to the user.
install_packages() {
  [[ ${HIPCV_INSTALL:-} != no ]] || return 0
  command -v apt-get >/dev/null ||
    die "there is no apt-get. Install the equivalents of these, and set HIPCV_INSTALL=no: ${base_packages[*]} $*"
  local package missing=()
  for package in "${base_packages[@]}" "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  ((${#missing[@]} == 0)) || apt_install "${missing[@]}"
}

# conda_environment FOLDER PACKAGE... installs those there from conda-forge, unless that has been done.
conda_environment() {
  [[ ! -f $1/.complete ]] || return 0
  command -v micromamba >/dev/null || die "this needs micromamba, to install from conda-forge: ${*:2}"
  echo "Installing from conda-forge, in $1: ${*:2}"
  rm -rf "$1"
  micromamba create --yes --quiet --prefix "$1" --channel conda-forge "${@:2}" >/dev/null
  touch "$1/.complete"
}

# pip_install FOLDER PACKAGE... installs those there. With HIPCV_INSTALL=no, it fails.
pip_install() {
  [[ ${HIPCV_INSTALL:-} != no ]] || return
  install_packages python3-pip
  echo "Installing with pip, in $1: ${*: -1}"
  /usr/bin/python3 -m pip install --quiet --no-compile --root-user-action=ignore --upgrade --target "$@"
}

# get_onnxruntime sets HIPCV_ONNXRUNTIME, unless the user has. It takes Microsoft's build for processors, with pip.
get_onnxruntime() {
  [[ -z ${HIPCV_ONNXRUNTIME:-} ]] || return 0
  local version=1.23.2
  local folder=$root/build/onnxruntime-$version
  export HIPCV_ONNXRUNTIME=$folder/onnxruntime/capi/libonnxruntime.so.$version
  [[ -f $HIPCV_ONNXRUNTIME ]] || pip_install "$folder" --no-deps "onnxruntime==$version" ||
    die "ONNX Runtime was not installed. Set HIPCV_ONNXRUNTIME to the path of a libonnxruntime.so file"
}

# get_newest_gstreamer installs GStreamer 1.28 from conda-forge, in $newest_gstreamer.
newest_gstreamer=$root/build/gstreamer-1.28
get_newest_gstreamer() {
  # The last four are what its pkg-config files refer to.
  conda_environment "$newest_gstreamer" gstreamer=1.28 gst-plugins-{base,good,bad}=1.28 glib zlib expat xorg-xorgproto
}

# configure NAME [MESON OPTION...] sets up build/NAME, and sets $build to that.
configure() {
  build=$root/build/$1
  shift
  local again=()
  [[ ! -f $build/build.ninja ]] || again=(--reconfigure)
  echo "Building in $build"
  mkdir -p "$build"
  # The plugin's sources are always compiled several at a time. These options do that for the tests too.
  meson setup "${again[@]}" "$build" "$root" -Dunity=on -Dunity_size=12 "$@" >"$build/setup.log" 2>&1 ||
    die "$(tail -n 5 "$build/setup.log")"
  grep -oP 'WARNING: .*|Building without GPU.*' "$build/setup.log" || true
}

# build NAME [MESON OPTION...] configures and builds, and GStreamer then finds that plugin. It builds only $targets, if there are any.
targets=()
build() {
  configure "$@"
  ninja -C "$build" -j "$(nproc)" "${targets[@]}" || return
  export GST_PLUGIN_PATH=$build/gst
}

# prepare_benchmark sets $results to a new folder in $build, and puts the benchmark's footage there.
prepare_benchmark() {
  [[ -f $clip ]] || die "the benchmark's footage is missing: install forensics-samples-files, or set HIPCV_CLIP to a 1080p video"
  results=$build/results
  rm -rf "$results"
  mkdir "$results"
  ln -s "$clip" "$results/clip.mp4"
  gst-launch-1.0 -q filesrc location="$clip" ! decodebin ! videoconvert ! video/x-raw,format=NV12 \
    ! identity eos-after=2 ! fdsink >"$build/frames.nv12"
  head -c $((1920 * 1080 * 3 / 2)) "$build/frames.nv12" >"$results/footage.nv12"
}

# run_tests [NAME...] runs the test programs of $build, and counts their cases.
run_tests() {
  get_onnxruntime
  rm -f "$build/meson-logs/testlog.json"
  local status=0
  meson test -C "$build" --no-rebuild --print-errorlogs "$@" || status=$?
  python3 "$root/tools/lib/count_tests.py" "$build/meson-logs/testlog.json" && return $status
}
