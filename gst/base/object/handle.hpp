// Owning pointers to GStreamer's objects.
#pragma once

#include <gst/gst.h>

#include <memory>
#include <vector>

namespace hipcv::gst {

struct Release {
  void operator()(GstCaps* caps) const { gst_caps_unref(caps); }
  void operator()(GstBuffer* buffer) const { gst_buffer_unref(buffer); }
  void operator()(GstEvent* event) const { gst_event_unref(event); }
  void operator()(GstQuery* query) const { gst_query_unref(query); }
  void operator()(GstStructure* structure) const { gst_structure_free(structure); }
  void operator()(gchar* text) const { g_free(text); }

  template <class Object>
  void operator()(Object* object) const {
    gst_object_unref(object);
  }
};

template <class T>
using Owned = std::unique_ptr<T, Release>;

/// Returns all the objects of an iterator, which it frees. The iterator may be null.
template <class Object>
std::vector<Owned<Object>> items_of(GstIterator* iterator) {
  const std::unique_ptr<GstIterator, void (*)(GstIterator*)> owner(iterator, gst_iterator_free);
  std::vector<Owned<Object>> items;
  for (GstIteratorResult step = GST_ITERATOR_OK;
       owner && step != GST_ITERATOR_DONE && step != GST_ITERATOR_ERROR;) {
    GValue value = G_VALUE_INIT;
    step = gst_iterator_next(iterator, &value);
    if (step == GST_ITERATOR_OK) {
      Owned<Object> item(static_cast<Object*>(g_value_dup_object(&value)));
      g_value_unset(&value);
      items.push_back(std::move(item));
    } else if (step == GST_ITERATOR_RESYNC) {
      items.clear();
      gst_iterator_resync(iterator);
    }
  }
  return items;
}

/// Returns the caps of a caps event, which still owns them.
inline GstCaps* caps_of(GstEvent* event) {
  GstCaps* caps = nullptr;
  gst_event_parse_caps(event, &caps);
  return caps;
}

/// Returns the intersection of two caps, in the order of the first.
inline Owned<GstCaps> intersect_caps(GstCaps* first, GstCaps* second) {
  return Owned<GstCaps>(gst_caps_intersect_full(first, second, GST_CAPS_INTERSECT_FIRST));
}

/// Holds a GstObject's lock.
class ObjectLock {
 public:
  explicit ObjectLock(gpointer object) : object_(GST_OBJECT_CAST(object)) { GST_OBJECT_LOCK(object_); }
  ObjectLock(const ObjectLock&) = delete;
  ObjectLock& operator=(const ObjectLock&) = delete;
  ~ObjectLock() { GST_OBJECT_UNLOCK(object_); }

 private:
  GstObject* object_;
};

}  // namespace hipcv::gst
