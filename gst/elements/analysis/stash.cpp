// gst-launch-1.0 videotestsrc ! hipcvstash ! hipcvresize ! video/x-raw,width=80
//     ! hipcvregions boxes="<27,11,16,19>" ! hipcvrestore ! hipcvredact method=blur ! fakesink
#include "gst/base/annotator.hpp"
#include "gst/base/exec/processor.hpp"
#include "gst/base/memory/borrow.hpp"
#include "gst/base/memory/pools.hpp"
#include "gst/base/meta/geometry_meta.hpp"
#include "gst/base/meta/stash_meta.hpp"

namespace hipcv::gst {
namespace {

/// Sends on a read-only view of each frame, so that nothing before hipcvrestore can change the frame itself.
class Stasher final : public Annotator {
 public:
  using Annotator::Annotator;

  static std::vector<PadDescription> pads(const Settings& /*defaults*/) {
    return pads_with(any_video_caps(), any_video_caps());
  }

  static void init_class(GstBaseTransformClass* klass) {
    Annotator::init_class(klass);
    klass->propose_allocation = Callback<&Stasher::propose_allocation>::call;
  }

 private:
  GstFlowReturn make_writable(GstBuffer* input, GstBuffer** output) override {
    Owned<GstBuffer> view = borrow_frame(input);
    set_stash(view.get(), std::make_shared<Stash>(Stash{
                              Owned<GstBuffer>(gst_buffer_ref(input)),
                              Owned<GstCaps>(gst_pad_get_current_caps(base()->sinkpad)), next_serial()}));
    *output = view.release();
    return GST_FLOW_OK;
  }

  /// Asks upstream for more buffers, since each is now held until it has passed hipcvrestore.
  bool propose_allocation(GstQuery* /*downstream*/, GstQuery* query) {
    constexpr guint kFramesInFlight = 4;
    gst_pad_peer_query(base()->srcpad, query);
    for (guint index = 0; gst_query_find_allocation_meta(query, GST_VIDEO_CROP_META_API_TYPE, &index);) {
      gst_query_remove_nth_allocation_meta(query, index);
    }
    raise_buffers_wanted(query, kFramesInFlight);
    return true;
  }
};

struct StashSettings final : Annotation {
  using BaseClass = Stasher;

  static constexpr About kAbout{"hipcvstash", "GstHipCvStash", "Stash a frame", "Filter/Metadata/Video",
                                "Keeps a reference to each frame, so that hipcvrestore can bring it back "
                                "after a detector has worked on a smaller copy"};

  static Properties properties() { return {}; }

  Status annotate(const AnnotatedFrame& frame) const override {
    restart_geometry_meta(frame.buffer, frame.size, stash_of(frame.buffer)->serial);
    return {};
  }
};

const Registration kStashElement(register_element<StashSettings>);

}  // namespace
}  // namespace hipcv::gst
