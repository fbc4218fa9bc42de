// Tests the plugin that HIPCV_PLUGIN names. An argument, `features` or `stress`, picks half of the tests, so
// that two cores can share them. GST_CHECKS=name,glob* picks fewer, and CK_FORK=no suits a debugger.
#include <dlfcn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <filesystem>
#include <string_view>

#include "tests/elements/support.hpp"

namespace elements {
namespace {

constexpr int kSkipped = 77;
constexpr double kSecondsUntilHung = 120;

int probe_device() {
  const Complaints complaints = launch("videotestsrc num-buffers=1 ! hipcvflip backend=hip ! fakesink");
  if (!is_one_with(complaints.errors, "backend=hip cannot be used")) return 0;
  g_print("Skipped: %s\n", complaints.errors[0].c_str());
  return kSkipped;
}

/// Asked in a child, since a GPU runtime that has started does not survive the fork before each test.
bool lacks_device() {
  const pid_t child = fork();
  if (child == 0) _exit(probe_device());
  int status = 0;
  return waitpid(child, &status, 0) == child && WIFEXITED(status) && WEXITSTATUS(status) == kSkipped;
}

void add(Suite* suite, const char* name, void (*add_tests)(TCase*)) {
  TCase* tests = tcase_create(name);
  tcase_set_timeout(tests, kSecondsUntilHung * effort(1, 10));
  add_tests(tests);
  suite_add_tcase(suite, tests);
}

void add_features(Suite* suite) {
  add(suite, "properties", add_property_tests);
  add(suite, "caps", add_caps_tests);
  add(suite, "allocation", add_allocation_tests);
  add(suite, "frames", add_frame_tests);
  add(suite, "pictures", add_picture_tests);
  add(suite, "filters", add_filter_tests);
  add(suite, "metas", add_meta_tests);
  add(suite, "geometry", add_geometry_tests);
  add(suite, "warps", add_warp_tests);
  add(suite, "chains", add_chain_tests);
  add(suite, "events", add_event_tests);
  add(suite, "changes", add_change_tests);
  add(suite, "errors", add_error_tests);
  add(suite, "detections", add_detection_tests);
  add(suite, "region-files", add_region_file_tests);
  add(suite, "stash", add_stash_tests);
  add(suite, "batches", add_batch_tests);
  add(suite, "device", add_device_tests);
  add(suite, "mixers", add_mixer_tests);
#ifdef HIPCV_HAS_ANALYTICS
  add(suite, "analytics", add_analytics_tests);
#endif
  if (traffic_counter() != nullptr) add(suite, "traffic", add_traffic_tests);
}

void add_stress(Suite* suite) {
  add(suite, "wild-buffers", add_wild_buffer_tests);
  add(suite, "meddling", add_meddling_tests);
  add(suite, "soak", add_soak_test);
  if (traffic_counter() != nullptr) add(suite, "faults", add_fault_tests);
}

Suite* make_suite(std::string_view half) {
  Suite* suite = suite_create("hipcv");
  if (half != "stress") add_features(suite);
  if (half != "features") add_stress(suite);
  return suite;
}

}  // namespace

void* standin_function(const char* name) {
  static void* const plugin = dlopen(g_getenv("HIPCV_PLUGIN"), RTLD_LAZY);
  return dlsym(plugin, name);
}

}  // namespace elements

/// GLib leaks its table of quarks on purpose, through frames that no suppression can tell from ours.
/// GST_TRACERS=leaks finds leaks instead.
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" [[gnu::visibility("default")]] const char* __asan_default_options() { return "detect_leaks=0"; }

int main(int argc, char** argv) {
  gst_check_init(&argc, &argv);
  g_log_set_always_fatal(static_cast<GLogLevelFlags>(G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING));

  const char* path = g_getenv("HIPCV_PLUGIN");
  GError* error = nullptr;
  if (path == nullptr || !elements::Owned<GstPlugin>(gst_plugin_load_file(path, &error))) {
    g_printerr("HIPCV_PLUGIN must be the plugin's path: %s\n",
               error != nullptr ? error->message : "it is unset");
    g_clear_error(&error);
    return 1;
  }
  if (elements::traffic_counter() == nullptr && elements::lacks_device()) return elements::kSkipped;
  const std::string scratch = elements::scratch_path();
  std::filesystem::current_path(scratch);  // For properties that name a file to write
  const int failures = gst_check_run_suite(elements::make_suite(argc > 1 ? argv[1] : ""), "hipcv", __FILE__);
  std::filesystem::current_path("/");
  std::filesystem::remove_all(scratch);
  return failures == 0 ? 0 : 1;
}
