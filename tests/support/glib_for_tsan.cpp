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

/// One for all, since a buffer may go home from inside GStreamer, when another that borrowed from it is
/// freed.
char every_pool;

}  // namespace

#pragma GCC visibility push(default)
extern "C" {

/// Inside these libraries it sees malloc() and free(), but not what orders them.
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
const char* __tsan_default_suppressions() {
  return "called_from_lib:libglib-2.0.so\ncalled_from_lib:libgobject-2.0.so\ncalled_from_lib:libfontconfig."
         "so\n"
         "called_from_lib:libgstreamer-1.0.so\n";
}

void(g_mutex_lock)(GMutex* mutex) {
  REAL(g_mutex_lock)(mutex);
  __tsan_acquire(mutex);
}

void(g_mutex_unlock)(GMutex* mutex) {
  __tsan_release(mutex);
  REAL(g_mutex_unlock)(mutex);
}

void(g_rec_mutex_lock)(GRecMutex* mutex) {
  REAL(g_rec_mutex_lock)(mutex);
  __tsan_acquire(mutex);
}

void(g_rec_mutex_unlock)(GRecMutex* mutex) {
  __tsan_release(mutex);
  REAL(g_rec_mutex_unlock)(mutex);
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

void g_async_queue_push(GAsyncQueue* queue, gpointer data) {
  __tsan_release(queue);
  REAL(g_async_queue_push)(queue, data);
}

gpointer g_async_queue_timeout_pop(GAsyncQueue* queue, guint64 timeout) {
  gpointer data = REAL(g_async_queue_timeout_pop)(queue, timeout);
  __tsan_acquire(queue);
  return data;
}

void gst_mini_object_unref(GstMiniObject* object) {
  if (GST_IS_BUFFER(object)) __tsan_release(&every_pool);
  __tsan_release(object);
  __tsan_acquire(object);  // In case this is the last
  REAL(gst_mini_object_unref)(object);
}

GstFlowReturn gst_buffer_pool_acquire_buffer(GstBufferPool* pool, GstBuffer** buffer,
                                             GstBufferPoolAcquireParams* params) {
  const GstFlowReturn flow = REAL(gst_buffer_pool_acquire_buffer)(pool, buffer, params);
  __tsan_acquire(&every_pool);
  return flow;
}
}
#pragma GCC visibility pop
