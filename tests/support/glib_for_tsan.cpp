// GLib and GStreamer order threads with futexes and atomics, which ThreadSanitizer cannot see in libraries
// that were built without it. These stand in front of such functions, and tell it what each guarantees.
#include <dlfcn.h>
#include <gst/gst.h>
#include <sanitizer/tsan_interface.h>

#define REAL(function) (next<&(function)>(#function))

namespace {

template <auto kOurs>
decltype(kOurs) next(const char* name) {
  static const auto function = reinterpret_cast<decltype(kOurs)>(dlsym(RTLD_NEXT, name));
  return function;
}

}  // namespace

#pragma GCC visibility push(default)
extern "C" {

void(g_mutex_lock)(GMutex* mutex) {
  REAL(g_mutex_lock)(mutex);
  __tsan_acquire(mutex);
}

void(g_mutex_unlock)(GMutex* mutex) {
  __tsan_release(mutex);
  REAL(g_mutex_unlock)(mutex);
}

void(g_cond_wait)(GCond* cond, GMutex* mutex) {
  __tsan_release(mutex);
  REAL(g_cond_wait)(cond, mutex);
  __tsan_acquire(mutex);
}

gboolean(g_cond_wait_until)(GCond* cond, GMutex* mutex, gint64 end_time) {
  __tsan_release(mutex);
  const gboolean was_signalled = REAL(g_cond_wait_until)(cond, mutex, end_time);
  __tsan_acquire(mutex);
  return was_signalled;
}
}
#pragma GCC visibility pop
