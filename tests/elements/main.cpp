// Tests the plugin that HIPCV_PLUGIN names. GST_CHECKS=name,glob* picks tests, and CK_FORK=no suits a
// debugger.
#include <dlfcn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <filesystem>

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

Suite* make_suite() {
  Suite* suite = suite_create("hipcv");
  const auto add = [&](const char* name, void (*add_tests)(TCase*)) {
    TCase* tests = tcase_create(name);
    tcase_set_timeout(tests, kSecondsUntilHung * effort(1, 10));
    add_tests(tests);
    suite_add_tcase(suite, tests);
  };
  add("properties", add_property_tests);
  add("caps", add_caps_tests);
  add("allocation", add_allocation_tests);
  add("frames", add_frame_tests);
  add("pictures", add_picture_tests);
  add("filters", add_filter_tests);
  add("metas", add_meta_tests);
  add("geometry", add_geometry_tests);
  add("warps", add_warp_tests);
  add("chains", add_chain_tests);
  add("events", add_event_tests);
  add("changes", add_change_tests);
  add("errors", add_error_tests);
  add("detections", add_detection_tests);
  add("region-files", add_region_file_tests);
  add("stash", add_stash_tests);
  add("batches", add_batch_tests);
  add("device", add_device_tests);
  add("mixers", add_mixer_tests);
  add("wild-buffers", add_wild_buffer_tests);
  add("meddling", add_meddling_tests);
  add("soak", add_soak_test);
#ifdef HIPCV_HAS_ANALYTICS
  add("analytics", add_analytics_tests);
#endif
  if (traffic_counter() != nullptr) {
    add("traffic", add_traffic_tests);
    add("faults", add_fault_tests);
  }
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
  const int failures = gst_check_run_suite(elements::make_suite(), "hipcv", __FILE__);
  std::filesystem::current_path("/");
  std::filesystem::remove_all(scratch);
  return failures == 0 ? 0 : 1;
}
