// A meta that carries a stashed frame on every buffer made from it. It has no tags, so elements copy it.
#pragma once

#include <memory>

#include "gst/base/object/handle.hpp"

namespace hipcv::gst {

struct Stash {
  Owned<GstBuffer> frame;  ///< The frame keeps its own metas, including any earlier stash
  Owned<GstCaps> caps;
  std::uint64_t serial;
};

GType stash_meta_api();

/// Gives the buffer this stash, in place of any that it has.
void set_stash(GstBuffer* buffer, std::shared_ptr<Stash> stash);

/// Returns null if the buffer has no stash.
std::shared_ptr<Stash> stash_of(GstBuffer* buffer);

/// Records that something has been hidden in this writable buffer, which its stashed frame still shows.
void note_redaction(GstBuffer* buffer);
bool was_redacted_since_stash(GstBuffer* buffer);

}  // namespace hipcv::gst
