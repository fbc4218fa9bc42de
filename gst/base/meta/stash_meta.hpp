// A reference to a frame, which travels on whatever is made of that frame. It has no tags, so elements copy
// it.
#pragma once

#include <memory>

#include "gst/base/object/handle.hpp"

namespace hipcv::gst {

struct Stash {
  Owned<GstBuffer> frame;  ///< With its own metas, an outer stash's among them
  Owned<GstCaps> caps;
  std::uint64_t serial;
};

GType stash_meta_api();

/// In place of any that the buffer has.
void set_stash(GstBuffer* buffer, std::shared_ptr<Stash> stash);

/// Null if there is none.
std::shared_ptr<Stash> stash_of(GstBuffer* buffer);

/// Records that something has been hidden in this writable buffer, which its stashed frame still shows.
void note_redaction(GstBuffer* buffer);
bool was_redacted_since_stash(GstBuffer* buffer);

}  // namespace hipcv::gst
