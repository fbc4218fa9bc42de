// Neighbouring elements run as one chain, and nothing that a user can see shows it.
#include <algorithm>
#include <atomic>
#include <list>
#include <random>

#include "tests/elements/support/specimens.hpp"

namespace elements {
namespace {

bool is_deferred(GstBuffer* buffer) {
  constexpr const char* kName = "HipCvDeferredMemory";  // On a GPU, the memory has data of this name.
  GstMemory* memory = gst_buffer_peek_memory(buffer, 0);
  return gst_memory_is_type(memory, kName) != FALSE ||
         gst_mini_object_get_qdata(GST_MINI_OBJECT_CAST(memory), g_quark_from_static_string(kName)) !=
             nullptr;
}

/// Calls `look(buffer, caps)` for each buffer at a pad. It may replace the buffer.
void watch_buffers(GstElement* element, const char* pad,
                   std::function<void(GstBuffer*&, const std::string&)> look) {
  using Look = decltype(look);
  const auto call = [](GstPad* watched, GstPadProbeInfo* info, gpointer data) {
    const Owned<gchar> caps(gst_caps_to_string(Owned<GstCaps>(gst_pad_get_current_caps(watched)).get()));
    GstBuffer* buffer = GST_PAD_PROBE_INFO_BUFFER(info);
    (*static_cast<Look*>(data))(buffer, caps.get());
    info->data = buffer;
    return GST_PAD_PROBE_OK;
  };
  gst_pad_add_probe(Owned<GstPad>(gst_element_get_static_pad(element, pad)).get(), GST_PAD_PROBE_TYPE_BUFFER,
                    call, new Look(std::move(look)), [](gpointer data) { delete static_cast<Look*>(data); });
}

/// Returns how many of three frames leave the element named `it` deferred.
int count_deferred(const std::string& line, const std::string& caps = kSmall) {
  int count = 0;
  const auto watch = [&](GstElement* pipeline) {
    watch_buffers(child_of(pipeline, "it"), "src", [&](GstBuffer* buffer, const std::string& /*caps*/) {
      count += is_deferred(buffer) ? 1 : 0;
    });
  };
  EXPECT_EQ(run_through(line, busy_frames(caps, 3), {watch}).clean().size(), 3);
  return count;
}

const std::string kFirst = "hipcvgamma name=it gamma=2 ";
const std::string kMirror = " hipcvflip video-direction=horiz ";

GST_START_TEST(neighbours_fuse_through_capsfilters_bins_and_idle_elements) {
  for (const std::string& rest :
       {"!" + kMirror, "! video/x-raw !" + kMirror, "! hipcvconvert ! hipcvgamma !" + kMirror,
        std::string("! hipcvtensor width=4 height=4")}) {
    EXPECT_EQ(count_deferred(kFirst + rest), 3);
  }
  EXPECT_EQ(count_deferred("it. bin.( " + kFirst + ") bin.(" + kMirror + "name=m ) it. ! m. m."), 3);
  EXPECT_EQ(count_deferred(kFirst + "!" + kMirror, video("YUY2", 18, 10)), 3);
}
GST_END_TEST

GST_START_TEST(the_log_says_what_fused_and_why_not) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"!" + kMirror + "name=next", "fused with <next>"},
      {"! queue name=next !" + kMirror, "not fused with <next>: it is not a hipcv filter"},
      {"! tee name=next !" + kMirror, "not fused with <next>: it is not a hipcv filter"},
      {"fuse=false !" + kMirror + "name=next", "not fused with <next>: this element has fuse=false"},
      {"!" + kMirror + "name=next fuse=false", "not fused with <next>: it has fuse=false"},
      {"!" + kMirror + "name=next n-threads=1", "not fused with <next>: their n-threads differ"},
      {"!" + kMirror + "name=next backend=hip", "not fused with <next>: it runs on another back end"},
      {"backend=hip !" + kMirror + "name=next", "fused with <next>"},
      {"backend=hip !" + kMirror + "name=next backend=hip n-threads=1", "fused with <next>"},
      {"backend=hip !" + kMirror + "name=next backend=host",
       "not fused with <next>: it runs on another back end"},
      {"backend=hip ! hipcvconvert name=next backend=hip ! video/x-raw,colorimetry=bt2100-pq",
       "not fused with <next>: a conversion of light"},
      {"! hipcvequalize name=next", "not fused with <next>: its work depends on"}};
  Strings lines;
  const GstLogFunction keep = [](GstDebugCategory* /*category*/, GstDebugLevel /*level*/,
                                 const gchar* /*file*/, const gchar* /*function*/, gint /*line*/,
                                 GObject* object, GstDebugMessage* message, gpointer kept) {
    const std::string text = gst_debug_message_get(message);
    if (text.find("fused") != std::string::npos && g_str_equal(GST_OBJECT_NAME(object), "it")) {
      static_cast<Strings*>(kept)->push_back(text);
    }
  };
  gst_debug_remove_log_function(gst_debug_log_default);
  gst_debug_add_log_function(keep, &lines, nullptr);
  gst_debug_set_threshold_for_name("hipcv", GST_LEVEL_INFO);
  for (const auto& [rest, words] : cases) {
    lines.clear();
    EXPECT_EQ(count_deferred(kFirst + rest), words.starts_with("fused") ? 3 : 0);
    EXPECT(is_one_with(lines, words) && lines[0].starts_with(words));
  }
  gst_debug_unset_threshold_for_name("hipcv");
  gst_debug_remove_log_function_by_data(&lines);
  gst_debug_add_log_function(gst_debug_log_default, nullptr, nullptr);
}
GST_END_TEST

GST_START_TEST(a_frame_with_something_hidden_is_never_deferred) {
  for (const char* hider : {"hipcvredact", "hipcvgaussian roi-label=*", "hipcvredact backend=hip",
                            "hipcvgaussian roi-label=* backend=hip"}) {
    EXPECT_EQ(
        count_deferred(printed("hipcvregions boxes=<0,0,18,10> ! %s name=it !%s", hider, kMirror.c_str())),
        0);
  }
}
GST_END_TEST

GST_START_TEST(a_frame_that_a_probe_keeps_lets_go_of_its_source_and_never_writes_it) {
  const std::string line = kFirst + kBackends[__i__] + " !" + kMirror;
  for (const bool is_flushing : {false, true}) {
    const Rig rig(line, kSmall);
    Buffer kept;
    watch_buffers(rig.element(), "src", [&](GstBuffer* buffer, const std::string& /*caps*/) {
      kept.reset(gst_buffer_ref(buffer));
      if (is_flushing) gst_pad_send_event(rig.harness()->sinkpad, gst_event_new_flush_start());
    });
    const Buffer source = busy_frame(kSmall);
    EXPECT_EQ(rig.push(shared(source)), is_flushing ? GST_FLOW_FLUSHING : GST_FLOW_OK);
    EXPECT(is_deferred(kept.get()) && gst_buffer_is_writable(source.get()));
    EXPECT(pixels_of(source.get(), kSmall) == noise(kSmall));
    gst_buffer_memset(source.get(), 0, 0, gst_buffer_get_size(source.get()));
    EXPECT(pixels_of(kept.get(), kSmall) == Rig(kFirst, kSmall).pixels(busy_frame(kSmall)));
  }
}
GST_END_TEST

/// GStreamer gives such a frame an even number of chroma rows, which moves its last plane.
GST_START_TEST(an_interlaced_frame_with_an_odd_number_of_chroma_rows_fuses) {
  const std::string caps = video("I420", 16, 6, ",interlace-mode=interleaved");
  const auto outcome = [&](const char* settings) {
    return Rig(kFirst + settings + " !" + kMirror, caps).outcome(busy_frame(caps));
  };
  EXPECT(outcome("") == outcome("fuse=false"));
  EXPECT_EQ(count_deferred(kFirst + "!" + kMirror, caps), 3);
}
GST_END_TEST

/// videoconvert reads that row, which lies below the plane as our kernels know it.
GST_START_TEST(the_second_fields_last_chroma_row_is_written) {
  constexpr int kWidth = 16;
  const std::string& backend = kBackends[__i__];
  const Strings lines{kFirst + backend, kMirror + backend, kFirst + backend + " !" + kMirror};
  for (const char* format : {"I420", "NV12"}) {
    const std::string caps = video(format, kWidth, 6, ",interlace-mode=interleaved");
    for (const std::string& line : lines) {
      const Buffer output = Rig(line, caps).process(busy_frame(caps));
      const GstVideoInfo info = info_of(caps);
      for (guint p = 1; p < info.finfo->n_planes; ++p) {
        const auto row = [&](int y) {
          Bytes bytes(info.stride[p]);
          EXPECT_EQ(
              gst_buffer_extract(output.get(), info.offset[p] + y * bytes.size(), bytes.data(), bytes.size()),
              bytes.size());
          return bytes;
        };
        EXPECT(row(3) == row(1) && row(1) != row(0));
      }
    }
  }
}
GST_END_TEST

GST_START_TEST(work_in_place_keeps_a_meta_that_cannot_be_copied) {
  static std::array<const gchar*, 1> no_tags{};
  const GstMetaInfo* info = gst_meta_register(
      gst_meta_api_type_register("UncopiedMetaAPI", no_tags.data()), "UncopiedMeta", sizeof(GstMeta),
      [](GstMeta* /*meta*/, gpointer /*params*/, GstBuffer* /*buffer*/) -> gboolean { return TRUE; }, nullptr,
      nullptr);
  const Rig rig(kFirst + "! hipcvbalance hue=0.3", kSmall);
  Buffer input = busy_frame(kSmall);
  gst_buffer_add_meta(input.get(), info, nullptr);
  EXPECT(gst_buffer_get_meta(rig.process(std::move(input)).get(), info->api) != nullptr);
}
GST_END_TEST

/// A link of a random chain. `change` can be set while it plays, and leaves the caps as they are.
struct ChainLink {
  std::string element;
  std::string after{};
  std::pair<const char*, const char*> change{"n-threads", "2"};
};

ChainLink any_link(const std::function<int(int)>& below, const Strings& formats) {
  const std::vector<ChainLink> links{
      {"hipcvconvert", " ! video/x-raw,format=" + formats[below(static_cast<int>(formats.size()))]},
      {"hipcvresize",
       printed(" ! video/x-raw,width=%d,height=%d", 8 + below(30), 8 + below(9)),
       {"interpolation", "nearest"}},
      {"hipcvconvertscale", " ! video/x-raw,width=24,height=14,pixel-aspect-ratio=1/1"},
      {printed("hipcvcrop x=%d y=2 width=8 height=8", below(3)),
       " ! hipcvborder right=9 top=4 border=reflect",
       {"x", "4"}},
      {"hipcvcrop left=2 top=2"},
      {"hipcvflip video-direction=horiz", "", {"video-direction", "180"}},
      {"hipcvflip video-direction=90r"},
      {"hipcvrotate angle=5", "", {"angle", "-40"}},
      {"hipcvgamma gamma=2", "", {"gamma", "1"}},
      {"hipcvgamma", "", {"gamma", "0.5"}},
      {"hipcvlinear gain=0.8 offset=20", "", {"roi", "<2,2,4,4>"}},
      {"hipcvbalance hue=0.2", "", {"contrast", "1.5"}},
      {"hipcvsharpen", "", {"amount", "3"}},
      {"hipcvgaussian", "", {"roi-label", "thing"}},
      {"hipcvedges", "", {"method", "laplacian"}},
      {"hipcvthreshold method=mean", "", {"method", "otsu"}},
      {"hipcvmorphology operation=gradient", "", {"backend", "hip"}},
      {"hipcvboxes labels=false", "", {"thickness", "1"}},
      {"hipcvequalize"}};
  return links[below(static_cast<int>(links.size()))];
}

enum class ProbeKind : std::uint8_t { none, reads, keeps, copies, writes, changes, turns_fusion_off };

/// What the probes between the elements of a chain saw, and what came out of it.
struct ProbedRun {
  std::list<std::vector<Input>> held;
  std::list<std::vector<Bytes>> read;
  std::vector<Outcome> outcomes;
  std::atomic<int> deferred = 0;

  void watch(GstElement* element, ProbeKind kind, const ChainLink& link) {
    const auto look = [=, this, frames = &held.emplace_back(), pixels = &read.emplace_back(), number = 0](
                          GstBuffer*& buffer, const std::string& caps) mutable {
      deferred += is_deferred(buffer) ? 1 : 0;
      if (++number < 2) return;
      switch (kind) {
        case ProbeKind::reads: return pixels->push_back(pixels_of(buffer, caps));
        case ProbeKind::keeps: return frames->push_back({caps, Buffer(gst_buffer_ref(buffer))});
        case ProbeKind::copies: return frames->push_back({caps, Buffer(gst_buffer_copy(buffer))});
        case ProbeKind::writes:
          buffer = gst_buffer_make_writable(buffer);
          return static_cast<void>(gst_buffer_memset(buffer, 0, 0x41, 4));
        case ProbeKind::changes:
          return gst_util_set_object_arg(G_OBJECT(element), link.change.first, link.change.second);
        case ProbeKind::turns_fusion_off: return g_object_set(element, "fuse", FALSE, nullptr);
        default: return;
      }
    };
    watch_buffers(element, "sink", look);
  }

  std::list<std::vector<Bytes>> seen() const {
    std::list<std::vector<Bytes>> all = read;
    for (const std::vector<Input>& frames : held) {
      for (const auto& [caps, buffer] : frames) all.push_back({pixels_of(buffer.get(), caps)});
    }
    return all;
  }
};

GST_START_TEST(random_chains_give_the_same_bytes_fused_or_not) {
  const Strings formats{"NV12", "NV12", "I420",      "RGB",  "BGRx", "GRAY8",
                        "RGBA", "YUY2", "P010_10LE", "v210", "Y41B"};
  std::mt19937 random(__i__);
  const std::function<int(int)> below = [&](int limit) { return static_cast<int>(random() % limit); };
  int deferred = 0;
  for (int round = 0; round < effort(10, 500); ++round) {
    std::vector<std::pair<ChainLink, ProbeKind>> links;
    for (int count = 2 + below(4); count > 0; --count) {
      ChainLink link = any_link(below, formats);
      link.after += std::array{" ! queue", " ! tee", "", "", "", "", "", ""}[below(8)];
      links.emplace_back(link, static_cast<ProbeKind>(std::max(below(14) - 7, 0)));
    }
    if (below(2) == 0) links.emplace_back(ChainLink{"hipcvtensor width=7 height=5"}, ProbeKind::none);
    const std::string& format =
        formats[below(static_cast<int>(formats.size()) - 2)];  // busy_frame() lacks the last two
    const int width = 24 + below(70);
    const int height = 24 + below(30);
    const bool has_fields =
        below(4) == 0 && std::ranges::none_of(links, [](const auto& link) {
          return link.first.element.starts_with("hipcvrotate") || link.first.element.ends_with("90r");
        });
    const std::string caps = video(format, width, height, has_fields ? ",interlace-mode=interleaved" : "");
    const auto packing = below(2) == 0 ? Packing::usual : Packing::padded;

    std::array<ProbedRun, 2> runs;
    for (const bool fuses : {false, true}) {
      // In the last two runs the frames start on the GPU, and the other elements follow them.
      std::string line = __i__ < 4 ? "identity" : printed("hipcvgamma gamma=1.1 backend=hip fuse=%d", fuses);
      for (int i = 0; const auto& [link, probe] : links) {
        line += printed(" ! %s name=e%d fuse=%d%s", link.element.c_str(), i++, fuses, link.after.c_str());
      }
      ProbedRun& run = runs[fuses];
      const auto watch = [&](GstElement* pipeline) {
        for (int i = 0; const auto& [link, probe] : links) {
          run.watch(child_of(pipeline, printed("e%d", i++).c_str()), probe, link);
        }
      };
      std::vector<Input> inputs;
      for (unsigned seed = 1; seed <= 3; ++seed) inputs.push_back({caps, busy_frame(caps, seed, packing)});
      run.outcomes = run_through(line, std::move(inputs), {watch}).clean();
    }
    EXPECT(runs[0].outcomes.size() == 3 && runs[0].deferred == 0);
    EXPECT(runs[0].outcomes == runs[1].outcomes);
    EXPECT(runs[0].seen() == runs[1].seen());
    deferred += runs[1].deferred;
  }
  EXPECT(deferred > 10);
}
GST_END_TEST

void add_fusion_tests(TCase* tests) {
  tcase_add_test(tests, neighbours_fuse_through_capsfilters_bins_and_idle_elements);
  tcase_add_test(tests, the_log_says_what_fused_and_why_not);
  tcase_add_test(tests, a_frame_with_something_hidden_is_never_deferred);
  tcase_add_loop_test(tests, a_frame_that_a_probe_keeps_lets_go_of_its_source_and_never_writes_it, 0, 2);
  tcase_add_test(tests, an_interlaced_frame_with_an_odd_number_of_chroma_rows_fuses);
  tcase_add_loop_test(tests, the_second_fields_last_chroma_row_is_written, 0, 2);
  tcase_add_test(tests, work_in_place_keeps_a_meta_that_cannot_be_copied);
  tcase_add_loop_test(tests, random_chains_give_the_same_bytes_fused_or_not, 0, 6);
}

/// Returns how many kernels a line launches for its second frame, which must be the host's.
int count_launches(const std::string& first, const std::string& rest) {
  const std::string caps = video("NV12", 96, 64);
  const Rig rig(first + " backend=hip ! " + rest, caps);
  rig.pixels(busy_frame(caps));
  const StandinTraffic before = traffic();
  EXPECT(rig.outcome(busy_frame(caps)) ==
         Rig(first + " fuse=false ! " + rest, caps).outcome(busy_frame(caps)));
  EXPECT(traffic().uploads == before.uploads + 1 && traffic().downloads == before.downloads + 1);
  return traffic().launches - before.launches;
}

GST_START_TEST(crops_mirrors_and_tables_launch_no_kernel_of_their_own) {
  const std::string tone = "hipcvgamma gamma=2 ! hipcvbalance contrast=1.1 saturation=1.2";
  EXPECT_EQ(count_launches("hipcvcrop left=8", kMirror + "! " + tone), 1);
  EXPECT_EQ(count_launches("hipcvconvert", "video/x-raw,format=BGRx ! hipcvcrop left=8 ! hipcvgamma gamma=2"),
            1);
  EXPECT_EQ(count_launches("hipcvconvert", "video/x-raw,format=RGB !" + kMirror + "! hipcvgamma gamma=2"), 1);
  EXPECT_EQ(count_launches("hipcvrotate angle=2", tone), 2);  // It launches one for each plane.
  // The blur and the unsharp mask each launch one for luma, and chroma is not copied.
  EXPECT_EQ(count_launches("hipcvsharpen", "hipcvtensor width=8 height=8"), 3);
}
GST_END_TEST

GST_START_TEST(a_probe_gets_a_device_pointer_to_a_deferred_frame) {
  const std::string caps = video("GRAY8", 16, 8);
  const Bytes expected = Rig(kFirst, caps).pixels(busy_frame(caps));
  const Rig rig(kFirst + "backend=hip !" + kMirror, caps);
  Bytes seen;
  watch_buffers(rig.element(), "src", [&](GstBuffer* buffer, const std::string& /*caps*/) {
    GstMemory* memory = gst_buffer_peek_memory(buffer, 0);
    guint64 address = 0;
    g_signal_emit_by_name(memory->allocator, "device-pointer", memory, guint64{0}, &address);
    const auto* bytes = reinterpret_cast<const std::uint8_t*>(address);  // NOLINT(performance-no-int-to-ptr)
    if (is_deferred(buffer) && bytes != nullptr) seen.assign(bytes, bytes + expected.size());
  });
  EXPECT(rig.pixels(busy_frame(caps)) == Rig(kFirst + "!" + kMirror, caps).pixels(busy_frame(caps)));
  EXPECT(seen == expected);
}
GST_END_TEST

void add_standin_fusion_tests(TCase* tests) {
  tcase_add_test(tests, crops_mirrors_and_tables_launch_no_kernel_of_their_own);
  tcase_add_test(tests, a_probe_gets_a_device_pointer_to_a_deferred_frame);
}

const TestGroup kFusionTests({.name = "fusion", .add_tests = add_fusion_tests});
const TestGroup kStandinFusionTests({.name = "gpu-fusion",
                                     .add_tests = add_standin_fusion_tests,
                                     .needs_standin = true});

}  // namespace
}  // namespace elements
