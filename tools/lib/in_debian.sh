# shellcheck shell=bash
# The steps that tools/test-debian takes inside the clean system.
# shellcheck source=tools/lib/setup.sh
source "$(dirname "$0")/setup.sh"
cd "$root" || exit

amd=(-Dgpu=amd -Dgpu_archs=gfx1100) # The RX 7900. Debian 13's ROCm is too old for later generations.

step() { echo "== $1 (at ${SECONDS}s)"; }

remove() { DEBIAN_FRONTEND=noninteractive apt-get remove -y -qq "$@" >/dev/null; }

install_package() {
  tools/package "$@"
  apt_install --reinstall ./build/gstreamer1.0-hipcv_*.deb
}

# expect_host_to_work [COMMAND...] runs a pipeline, under that command if there is one.
expect_host_to_work() {
  local bytes
  bytes=$("$@" timeout 60 gst-launch-1.0 -q videotestsrc num-buffers=1 ! hipcvtensor width=8 height=8 ! fdsink | wc -c)
  ((bytes == 3 * 8 * 8 * 4)) || die "the plugin wrote $bytes bytes for an 8x8 tensor"
}

# gpu_messages prints what a pipeline with backend=hip says. On a machine with no GPU, that is an error.
gpu_messages() { timeout 60 gst-launch-1.0 -q videotestsrc num-buffers=1 ! hipcvflip backend=hip ! fakesink 2>&1 || true; }

# The application has only a build file, and the wrap file from the manual.
try_subproject() {
  local application=/application
  install_packages git
  rm -rf $application
  mkdir -p $application/subprojects
  printf '%s\n' "project('application', 'cpp')" "dependency('gst-hipcv')" >$application/meson.build
  sed -n '/^# subprojects\/gst-hipcv.wrap/,/^dependency_names/p' docs/getting-started.md |
    sed "s|THIS_REPOSITORY|file://$root|" >$application/subprojects/gst-hipcv.wrap
  meson setup $application/build $application >/dev/null
  meson compile -C $application/build -j "$(nproc)"
  expect_host_to_work meson devenv -C $application/build
}

step tools/demo
tools/demo

step "the package"
install_package
expect_host_to_work
remove gstreamer1.0-hipcv

step "a subproject"
try_subproject

# The AMD build on Debian 12 is tried by .ci/run.
if [[ $(</etc/debian_version) == 12* ]]; then
  step tools/test
  tools/test
  step "done"
  exit
fi

step "tools/test, in an AMD build"
install_packages hipcc
tests_status=0
tools/test "${amd[@]}" || tests_status=$? # The packages are still worth trying

step "the AMD package"
install_package "${amd[@]}"
expect_host_to_work
messages=$(gpu_messages)
[[ $messages != *"could not be loaded"* ]] || die "the package did not find the HIP runtime: $messages"

step "the AMD package, with no HIP runtime"
remove 'libamdhip64-*'
expect_host_to_work
messages=$(gpu_messages)
[[ $messages == *"Install ROCm"* ]] || die "backend=hip did not ask for the HIP runtime: $messages"
remove gstreamer1.0-hipcv
step "done"
((tests_status == 0)) || die "tools/test failed, as shown above. Every other step worked"
