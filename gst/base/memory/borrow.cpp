#include "gst/base/memory/borrow.hpp"

#include "gst/base/memory/frames.hpp"
#include "gst/base/memory/memory.hpp"
#include "gst/base/meta/metas.hpp"

namespace hipcv::gst {
namespace {

struct Loan {
  Owned<GstBuffer> lender;
  GstMapInfo map;
};

void end_loan(gpointer data) noexcept {
  const std::unique_ptr<Loan> loan(static_cast<Loan*>(data));
  gst_memory_unmap(loan->map.memory, &loan->map);
}

GstMemory* borrow_system_memory(GstBuffer* lender, GstMemory* memory) {
  if (!gst_memory_is_type(memory, GST_ALLOCATOR_SYSMEM)) return nullptr;
  auto loan = std::make_unique<Loan>();
  loan->lender.reset(gst_buffer_ref(lender));
  if (!gst_memory_map(memory, &loan->map, GST_MAP_READ)) return nullptr;
  const GstMapInfo map = loan->map;
  return gst_memory_new_wrapped(GST_MEMORY_FLAG_READONLY, map.data, map.size, 0, map.size, loan.release(),
                                end_loan);
}

}  // namespace

Owned<GstBuffer> borrow_frame(GstBuffer* input) {
  Owned<GstBuffer> output(gst_buffer_new());
  for (guint i = 0; i < gst_buffer_n_memory(input); ++i) {
    GstMemory* view = synced_bytes_of(input) ? borrow_synced_memory(input)
                                             : borrow_system_memory(input, gst_buffer_peek_memory(input, i));
    if (view == nullptr) return Owned<GstBuffer>(gst_buffer_copy(input));
    gst_buffer_append_memory(output.get(), view);
  }
  copy_timing(input, output.get());
  // GST_BUFFER_COPY_META is not used, because it would leave out the metas that describe the memory.
  gpointer state = nullptr;
  while (GstMeta* meta = gst_buffer_iterate_meta(input, &state)) copy_meta(meta, input, output.get());
  return output;
}

}  // namespace hipcv::gst
