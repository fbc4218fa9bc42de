// Both sides of the allocation query, and the memory that outputs are in.
#include <gst/base/gstbasesink.h>

#include "tests/elements/support/support.hpp"

namespace elements {
namespace {

/// What upstream is told.
class Proposal {
 public:
  explicit Proposal(const Rig& rig)
      : query_(gst_query_new_allocation(Owned<GstCaps>(gst_caps_from_string(kSmall.c_str())).get(), TRUE)) {
    EXPECT(gst_pad_peer_query(rig.harness()->srcpad, query_));
  }
  Proposal(const Proposal&) = delete;
  Proposal& operator=(const Proposal&) = delete;
  ~Proposal() { gst_query_unref(query_); }

  bool has(GType meta) const { return gst_query_find_allocation_meta(query_, meta, nullptr) != FALSE; }

  Owned<GstBufferPool> pool() const {
    GstBufferPool* pool = nullptr;
    if (gst_query_get_n_allocation_pools(query_) != 0) {
      gst_query_parse_nth_allocation_pool(query_, 0, &pool, nullptr, nullptr, nullptr);
    }
    return Owned<GstBufferPool>(pool);
  }

 private:
  GstQuery* query_;
};

/// As a decoder would: with a limit, and with a margin around each frame.
void configure_padded(GstBufferPool* pool, GstCaps* caps, guint buffers) {
  const GstVideoAlignment margin{2, 2, 16, 16, {}};
  GstStructure* config = gst_buffer_pool_get_config(pool);
  GstVideoInfo info;
  EXPECT(gst_video_info_from_caps(&info, caps));
  gst_buffer_pool_config_set_params(config, caps, info.size, buffers, buffers);
  gst_buffer_pool_config_add_option(config, GST_BUFFER_POOL_OPTION_VIDEO_META);
  gst_buffer_pool_config_add_option(config, GST_BUFFER_POOL_OPTION_VIDEO_ALIGNMENT);
  gst_buffer_pool_config_set_video_alignment(config, &margin);
  EXPECT(gst_buffer_pool_set_config(pool, config));
}

/// Fails where a source would stall.
Buffer pooled_busy_frame(GstBufferPool* pool, unsigned seed) {
  GstBufferPoolAcquireParams at_once{};
  at_once.flags = GST_BUFFER_POOL_ACQUIRE_FLAG_DONTWAIT;
  GstBuffer* buffer = nullptr;
  EXPECT_EQ(gst_buffer_pool_acquire_buffer(pool, &buffer, &at_once), GST_FLOW_OK);
  const Buffer model = busy_frame(kSmall, seed);
  const GstVideoInfo info = info_of(kSmall);
  GstVideoFrame from;
  GstVideoFrame to;
  EXPECT(gst_video_frame_map(&from, &info, model.get(), GST_MAP_READ));
  EXPECT(gst_video_frame_map(&to, &info, buffer, GST_MAP_WRITE) && gst_video_frame_copy(&to, &from));
  gst_video_frame_unmap(&to);
  gst_video_frame_unmap(&from);
  gst_buffer_copy_into(buffer, model.get(), GST_BUFFER_COPY_META, 0, -1);
  return Buffer(buffer);
}

/// Gives every allocation query that reaches the harness a padded pool of two buffers.
void offer_padded_pools(const Rig& rig) {
  const auto answer = [](GstPad* /*pad*/, GstPadProbeInfo* probe, gpointer /*data*/) {
    GstQuery* query = GST_PAD_PROBE_INFO_QUERY(probe);
    if (GST_QUERY_TYPE(query) != GST_QUERY_ALLOCATION) return GST_PAD_PROBE_OK;
    GstCaps* caps = nullptr;
    gst_query_parse_allocation(query, &caps, nullptr);
    const Owned<GstBufferPool> pool(gst_video_buffer_pool_new());
    gst_object_set_name(GST_OBJECT(pool.get()), "downstream");
    GstVideoInfo info;
    if (!gst_structure_has_name(gst_caps_get_structure(caps, 0), "video/x-raw")) return GST_PAD_PROBE_OK;
    EXPECT(gst_video_info_from_caps(&info, caps));
    configure_padded(pool.get(), caps, 2);
    gst_query_add_allocation_pool(query, pool.get(), info.size, 2, 2);
    gst_query_add_allocation_meta(query, GST_VIDEO_META_API_TYPE, nullptr);
    return GST_PAD_PROBE_HANDLED;
  };
  gst_pad_add_probe(rig.harness()->sinkpad, GST_PAD_PROBE_TYPE_QUERY_DOWNSTREAM, answer, nullptr, nullptr);
}

bool has_default_strides(const Buffer& buffer, const std::string& caps) {
  const GstVideoMeta* meta = gst_buffer_get_video_meta(buffer.get());
  return meta == nullptr || (meta->stride[0] == info_of(caps).stride[0] && meta->offset[0] == 0);
}

GST_START_TEST(upstream_is_offered_a_pool_and_the_metas_that_get_through) {
  const Subject& it = subject(__i__);
  for (const std::string& line : it.lines()) {
    const Rig rig(line, "", it.output);
    for (const GType meta : {GST_VIDEO_CROP_META_API_TYPE, GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE,
                             GST_VIDEO_OVERLAY_COMPOSITION_META_API_TYPE}) {
      gst_harness_add_propose_allocation_meta(rig.harness(), meta, nullptr);
    }
    rig.set_input(kSmall);
    const Proposal proposal(rig);
    EXPECT_EQ(proposal.pool() != nullptr, it.touches_pixels());
    EXPECT_EQ(proposal.has(GST_VIDEO_META_API_TYPE), it.touches_pixels());
    EXPECT_EQ(proposal.has(GST_VIDEO_CROP_META_API_TYPE), !it.touches_pixels());
    EXPECT_EQ(proposal.has(GST_VIDEO_OVERLAY_COMPOSITION_META_API_TYPE), !it.moves_pixels);
    EXPECT(proposal.has(GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE));
  }
}
GST_END_TEST

GST_START_TEST(passthrough_forwards_the_query) {
  for (const char* line : {"hipcvconvert", "hipcvresize", "hipcvflip", "hipcvregions"}) {
    const Rig rig(line, "");
    offer_padded_pools(rig);
    rig.set_input(kSmall);
    EXPECT_TEXT(GST_OBJECT_NAME(Proposal(rig).pool().get()), "downstream");
  }
}
GST_END_TEST

GST_START_TEST(downstreams_pool_is_used_on_the_host) {
  const Subject& it = subject(__i__);
  const Buffer input = busy_frame(kSmall);
  const Outcome expected = Rig(it.lines()[0], kSmall, it.output).outcome(shared(input));
  for (const std::string& line : it.lines()) {
    const Rig rig(line, "", it.output);
    offer_padded_pools(rig);
    rig.set_input(kSmall);
    for (int i = 0; i < 5; ++i) EXPECT(rig.outcome(shared(input)) == expected);
    const Buffer output = rig.process(shared(input));
    EXPECT_EQ(output->pool != nullptr && strcmp(GST_OBJECT_NAME(output->pool), "downstream") == 0,
              line.ends_with("host") && expected.caps.starts_with("video/") && !it.only_reads());
  }
}
GST_END_TEST

GST_START_TEST(strides_that_we_invited_do_not_reach_a_downstream_that_cannot_read_them) {
  for (const std::string& backend : kBackends) {
    const Rig boxes("hipcvboxes" + backend, kSmall);
    EXPECT(Proposal(boxes).has(GST_VIDEO_META_API_TYPE));
    EXPECT(has_default_strides(boxes.process(busy_frame(kSmall, 1, Packing::padded)), kSmall));
    const Buffer undrawn = boxes.process(frame(kSmall, noise(kSmall), Packing::padded));
    EXPECT(has_default_strides(undrawn, kSmall) && pixels_of(undrawn.get(), kSmall) == noise(kSmall));

    const Rig flip("hipcvflip video-direction=horiz" + backend, kSmall);
    EXPECT(Proposal(flip).has(GST_VIDEO_META_API_TYPE));
    flip.set("video-direction=identity");
    const Buffer passed = flip.process(busy_frame(kSmall, 1, Packing::padded));
    EXPECT(has_default_strides(passed, kSmall) && pixels_of(passed.get(), kSmall) == noise(kSmall));
    EXPECT_TEXT(regions_of(passed), "(4,2,9,5)");
    EXPECT(!Proposal(flip).has(GST_VIDEO_META_API_TYPE));
  }
}
GST_END_TEST

GST_START_TEST(three_buffers_are_enough_while_a_branch_comes_and_goes) {
  const Subject& it = subject(__i__);
  const Rig model(it.lines()[0], kSmall, it.output);
  for (const std::string& line : it.lines()) {
    const Rig rig(line + " ! tee name=t ! identity", kSmall, it.output);
    Owned<GstBufferPool> pool = Proposal(rig).pool();
    if (!pool) pool.reset(gst_video_buffer_pool_new());
    configure_padded(pool.get(), Owned<GstCaps>(gst_caps_from_string(kSmall.c_str())).get(), 3);
    EXPECT(gst_buffer_pool_set_active(pool.get(), TRUE));
    const Owned<GstPad> tee_input(gst_element_get_static_pad(rig.element("t"), "sink"));
    const auto expect_frame = [&](unsigned seed) {
      EXPECT(rig.pixels(pooled_busy_frame(pool.get(), seed)) == model.pixels(busy_frame(kSmall, seed)));
      // An aggregator's thread may still be inside the tee, which warns if a branch changes under a frame.
      GST_PAD_STREAM_LOCK(tee_input.get());
      GST_PAD_STREAM_UNLOCK(tee_input.get());
    };

    GstBin* bin = GST_BIN(rig.harness()->element);
    for (unsigned round = 0; round < 20; ++round) {
      GstElement* sink = gst_element_factory_make_full("fakesink", "async", FALSE, nullptr);
      const Owned<GstPad> branch(gst_element_request_pad_simple(rig.element("t"), "src_%u"));
      EXPECT(gst_bin_add(bin, sink) && gst_element_sync_state_with_parent(sink));
      EXPECT_EQ(gst_pad_link(branch.get(), GST_BASE_SINK_PAD(sink)), GST_PAD_LINK_OK);
      expect_frame(round);
      gst_element_release_request_pad(rig.element("t"), branch.get());
      gst_element_set_state(sink, GST_STATE_NULL);
      gst_bin_remove(bin, sink);
      expect_frame(round + 100);
    }
    EXPECT(gst_buffer_pool_set_active(pool.get(), FALSE));
  }
}
GST_END_TEST

GST_START_TEST(an_element_that_has_stopped_offers_no_pool) {
  const Rig rig(subject(__i__).lines()[0], kSmall);
  gst_element_set_state(rig.element(), GST_STATE_READY);
  const Owned<GstCaps> caps(gst_caps_from_string(kSmall.c_str()));
  const Owned<GstQuery> query(gst_query_new_allocation(caps.get(), TRUE));
  EXPECT(!gst_pad_peer_query(rig.harness()->srcpad, query.get()));
  EXPECT_EQ(gst_query_get_n_allocation_pools(query.get()), 0);
}
GST_END_TEST

GST_START_TEST(a_device_frame_behaves_like_any_other_memory) {
  const std::string caps = video("GRAY8", 4, 2);
  const Rig rig("hipcvflip video-direction=180 backend=hip", caps);
  const auto turned = [&] { return rig.process(frame(caps, {7, 6, 5, 4, 3, 2, 1, 0})); };
  const std::string row = video("GRAY8", 4, 1);
  const Buffer part(gst_buffer_copy_region(turned().get(), GST_BUFFER_COPY_MEMORY, 4, 4));
  EXPECT(Rig("hipcvflip video-direction=horiz", row).pixels(shared(part)) == Bytes{7, 6, 5, 4});
  EXPECT(pixels_of(part.get(), row) == Bytes{4, 5, 6, 7});
  EXPECT(pixels_of(Buffer(gst_buffer_copy_deep(turned().get())).get(), caps) ==
         Bytes{0, 1, 2, 3, 4, 5, 6, 7});

  Buffer edited = turned();
  gst_buffer_memset(edited.get(), 0, 9, 1);
  EXPECT(rig.pixels(std::move(edited)) == Bytes{7, 6, 5, 4, 3, 2, 1, 9});
}
GST_END_TEST

void add_allocation_tests(TCase* tests) {
  ADD_FOR_EACH_ELEMENT_BUT(tests, upstream_is_offered_a_pool_and_the_metas_that_get_through, kAggregators,
                           kStashPair);
  ADD_FOR_EACH_ELEMENT_BUT(tests, downstreams_pool_is_used_on_the_host, kAggregators);
  ADD_FOR_EACH_ELEMENT(tests, three_buffers_are_enough_while_a_branch_comes_and_goes);
  ADD_FOR_EACH_ELEMENT_BUT(tests, an_element_that_has_stopped_offers_no_pool, kAggregators, kStashPair);
  tcase_add_test(tests, passthrough_forwards_the_query);
  tcase_add_test(tests, strides_that_we_invited_do_not_reach_a_downstream_that_cannot_read_them);
  tcase_add_test(tests, a_device_frame_behaves_like_any_other_memory);
}

const TestGroup kAllocationTests({.name = "allocation", .add_tests = add_allocation_tests});

}  // namespace
}  // namespace elements
