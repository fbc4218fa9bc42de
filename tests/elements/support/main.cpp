// Tests the plugin that HIPCV_PLUGIN names. An argument, `features` or `stress`, picks half of the tests, so
// that two cores can share them. GST_CHECKS=name,glob* picks fewer, and CK_FORK=no suits a debugger.
#include <dlfcn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <filesystem>
#include <map>
#include <string_view>

#include "tests/elements/support/support.hpp"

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

std::map<std::string, TestGroup::Description>& test_groups() {
  static std::map<std::string, TestGroup::Description> groups;
  return groups;
}

Suite* make_suite(std::string_view half) {
  Suite* suite = suite_create("hipcv");
  for (const auto& [name, group] : test_groups()) {
    if (half == (group.is_stress ? "features" : "stress")) continue;
    if (group.needs_standin && traffic_counter() == nullptr) continue;
    TCase* tests = tcase_create(name.c_str());
    tcase_set_timeout(tests, kSecondsUntilHung * effort(1, 10));
    group.add_tests(tests);
    suite_add_tcase(suite, tests);
  }
  return suite;
}

}  // namespace

TestGroup::TestGroup(const Description& description) noexcept {
  test_groups().emplace(description.name, description);
}

void* standin_function(const char* name) {
  static void* const plugin = dlopen(g_getenv("HIPCV_PLUGIN"), RTLD_LAZY);
  return dlsym(plugin, name);
}

}  // namespace elements

/// GLib leaks its table of quarks on purpose, through frames that no suppression can tell from ours.
/// GST_TRACERS=leaks finds leaks instead. Recording the stack of each allocation would take an eighth of the
/// tests' time. To see those in a report, set ASAN_OPTIONS=malloc_context_size=30.
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" [[gnu::visibility("default")]] const char* __asan_default_options() {
  return "detect_leaks=0:malloc_context_size=0";
}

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
