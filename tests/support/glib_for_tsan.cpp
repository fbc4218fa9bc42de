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

// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
const char* __tsan_default_suppressions() {
  // Inside these libraries TSan sees malloc() and free(), but not what orders them.
  return "called_from_lib:libglib-2.0.so\n"
         "called_from_lib:libgobject-2.0.so\n"
         "called_from_lib:libgstreamer-1.0.so\n"
         "called_from_lib:libfontconfig.so\n"
         "called_from_lib:libpangoft2-1.0.so\n"
         // decodebin starts elements under a stream lock, and a stop takes the same locks in the other order.
         // Only the tests that run decodebin are excused, so that the same locks are checked in all others.
         "deadlock:libgstplayback.so\n"
         "deadlock:a_stream_that_finds_another_way_gets_no_error\n"
         "deadlock:a_va_decoder_is_steered_to_system_memory\n"
         "deadlock:an_unlinked_stream_is_a_warning_if_the_others_can_play\n"
         "deadlock:caps_that_we_cannot_take_are_named_behind_decodebin\n";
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

/// A pad that is flushing drops the buffer inside GStreamer.
GstFlowReturn gst_pad_push(GstPad* pad, GstBuffer* buffer) {
  __tsan_release(buffer);
  return REAL(gst_pad_push)(pad, buffer);
}

/// A buffer's metas are freed after its last unref, which may have begun before another thread's.
const GstMetaInfo* gst_meta_register(GType api, const gchar* impl, gsize size, GstMetaInitFunction init_func,
                                     GstMetaFreeFunction free_func, GstMetaTransformFunction transform_func) {
  static const GQuark key = g_quark_from_static_string("free-function");
  const auto free_after_every_unref = [](GstMeta* meta, GstBuffer* buffer) {
    __tsan_acquire(buffer);
    const auto free_meta = reinterpret_cast<GstMetaFreeFunction>(g_type_get_qdata(meta->info->type, key));
    if (free_meta != nullptr) free_meta(meta, buffer);
  };
  const GstMetaInfo* info =
      REAL(gst_meta_register)(api, impl, size, init_func, free_after_every_unref, transform_func);
  if (info != nullptr) g_type_set_qdata(info->type, key, reinterpret_cast<gpointer>(free_func));
  return info;
}

GstFlowReturn gst_buffer_pool_acquire_buffer(GstBufferPool* pool, GstBuffer** buffer,
                                             GstBufferPoolAcquireParams* params) {
  const GstFlowReturn flow = REAL(gst_buffer_pool_acquire_buffer)(pool, buffer, params);
  __tsan_acquire(&every_pool);
  return flow;
}
}
#pragma GCC visibility pop
