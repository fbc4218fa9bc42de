// Frames that stay on a GPU: in other plugins' memory, in an application's hands, and across threads.
#include "tests/elements/support/support.hpp"

namespace elements {
namespace {

std::string into(const std::string& memory) { return "hipcvconvert ! " + memory + " ! "; }

GST_START_TEST(foreign_memory_on_either_pad_makes_no_difference) {
  const Subject& it = subject(__i__);
  if (!it.touches_pixels()) return;
  const std::string caps = video("NV12", 67, 10);
  const auto outcomes_of = [&](const Rig& rig) {
    std::vector<Outcome> outcomes;
    for (int recycled = 0; recycled < 3; ++recycled) {
      rig.process(busy_frame(caps, 2));
      outcomes.push_back(rig.outcome(busy_frame(caps)));
    }
    return outcomes;
  };
  const std::vector<Outcome> expected = outcomes_of(Rig(it.lines()[0], caps, it.output));
  const std::string fields = it.output.substr(std::min(it.output.find(','), it.output.size()));
  for (const std::string& memory : foreign_memories()) {
    const std::string back = expected[0].caps.starts_with("video")
                                 ? printed(" ! %s%s ! hipcvconvert", memory.c_str(), fields.c_str())
                                 : "";
    const std::string automatic = into(memory) + it.line();
    for (const std::string& line :
         {automatic, automatic + back, it.lines()[1] + back, into(memory) + it.lines()[0] + back}) {
      const Rig rig(line, caps, it.output);
      EXPECT(std::ranges::equal(outcomes_of(rig), expected, [](const Outcome& a, const Outcome& b) {
        return a.pixels == b.pixels && a.regions == b.regions;
      }));
      EXPECT_TEXT(rig.get("active-backend"), line.find("=host") == std::string::npos ? "hip" : "host");
    }
  }
}
GST_END_TEST

GST_START_TEST(every_format_goes_to_foreign_memory_and_back) {
  for (const std::string& memory : foreign_memories()) {
    for (const std::string& format : Subject{"hipcvconvert", {}, {}, {}, nullptr, false}.formats()) {
      if (format.starts_with("GRAY") || format.starts_with("x")) continue;
      for (const std::string& caps : {video(format, 34, 6), video(format, 66, 18)}) {
        const Rig rig("hipcvconvert backend=hip ! " + memory + " ! hipcvconvert", caps);
        EXPECT(rig.pixels(busy_frame(caps)) == noise(caps));
      }
    }
  }
}
GST_END_TEST

GST_START_TEST(every_format_is_staged_in_bands) {
  for (const std::string& format : Subject{"hipcvflip", {}, {}, {}, nullptr, false}.formats()) {
    for (const std::string& caps :
         {video(format, 35, 27), video(format, 66, 44, ",interlace-mode=interleaved")}) {
      const std::string line = "hipcvflip video-direction=horiz n-threads=3";
      const Rig device(line + kBackends[1], caps);
      const Rig host(line + kBackends[0], caps);
      EXPECT(device.pixels(busy_frame(caps, 1, Packing::padded)) == host.pixels(busy_frame(caps)));
    }
  }
}
GST_END_TEST

GST_START_TEST(foreign_memory_goes_only_to_those_who_ask_for_it) {
  for (const std::string& memory : foreign_memories()) {
    const auto output = [&](const std::string& line, const std::string& taken) {
      return Rig(into(memory) + line, kSmall, taken).outcome(busy_frame(kSmall)).caps;
    };
    for (const std::string line : {"hipcvgamma", "hipcvgamma gamma=2", "hipcvstash ! hipcvrestore"}) {
      EXPECT(output(line, "").starts_with("video/x-raw,"));
      EXPECT(output(line, "video/x-raw; " + memory).starts_with(memory));
    }
  }
}
GST_END_TEST

GST_START_TEST(aggregators_take_and_give_foreign_memory) {
  for (const std::string& memory : foreign_memories()) {
    for (const std::string element :
         {"hipcvcomposite alpha=0.5 x=3", "hipcvcombine operation=add", "hipcvbatch"}) {
      const auto last = [&](const std::string& before, const std::string& after) {
        const auto source = [&](const char* pattern) {
          return printed(" videotestsrc num-buffers=5 pattern=%s ! %s ! %sit.", pattern, kSmall.c_str(),
                         before.c_str());
        };
        const std::vector outputs = Pipeline(printed("%s name=it ! %sOUT", element.c_str(), after.c_str()) +
                                             source("ball") + source("smpte75"))
                                        .pull_all();
        EXPECT_EQ(outputs.size(), 5);
        return outputs.back().pixels();
      };
      EXPECT(last(into(memory), element == "hipcvbatch" ? "" : memory + " ! hipcvconvert ! ") ==
             last("", ""));
    }
  }
}
GST_END_TEST

GST_START_TEST(an_application_gets_a_device_pointer) {
  const Rig rig("hipcvflip video-direction=horiz backend=hip", kGray);
  const Buffer output = rig.process(busy_frame(kGray));
  GstMemory* memory = gst_buffer_peek_memory(output.get(), 0);
  guint64 address = 0;
  gint device = -1;
  gboolean released = FALSE;
  g_signal_emit_by_name(memory->allocator, "device-pointer", memory, guint64{0}, &address);
  g_signal_emit_by_name(memory->allocator, "device-id", &device);
  EXPECT(address != 0 && device == 0);
  if (traffic_counter() != nullptr) {  // Only the stand-in's device memory can be read from here
    const auto* bytes = reinterpret_cast<const std::uint8_t*>(address);  // NOLINT(performance-no-int-to-ptr)
    EXPECT(Bytes(bytes, bytes + 64 * 48) ==
           Rig("hipcvflip video-direction=horiz", kGray).pixels(busy_frame(kGray)));
  }
  g_signal_emit_by_name(memory->allocator, "device-release", memory, guint64{0}, &released);
  EXPECT(released);

  const Buffer other = busy_frame(kGray);
  g_signal_emit_by_name(memory->allocator, "device-pointer", gst_buffer_peek_memory(other.get(), 0),
                        guint64{0}, &address);
  EXPECT_EQ(address, 0);
}
GST_END_TEST

/// One branch draws in place and is never mapped, and every pool goes round many times.
GST_START_TEST(order_holds_across_queues_tees_and_flushes) {
  const auto line = [](const std::string& backend) {
    const std::string queue = " ! queue max-size-buffers=2 ! ";
    return "videotestsrc pattern=ball animation-mode=running-time ! " + video("NV12", 64, 48) +
           " ! hipcvflip video-direction=horiz" + backend + queue + "tee name=t" + queue +
           "hipcvgamma gamma=2" + queue + "hipcvcombine name=c operation=xor" + queue +
           "hipcvboxblur ! OUT t." + queue + "hipcvregions boxes=<8,8,30,30> ! hipcvredact ! c.sink_1 t." +
           queue + "hipcvlinear gain=-1 offset=255 ! fakesink async=false";
  };
  Pipeline device(line(kBackends[1]));
  Pipeline host(line(kBackends[0]));
  for (const int time : {1000, 200, 3000}) {
    device.seek(time);
    host.seek(time);
    for (int i = 0; i < 20; ++i) {
      const Pipeline::Output ours = device.pull();
      const Pipeline::Output expected = host.pull();
      EXPECT(i % 3 != 0 || ours.pixels() == expected.pixels());
    }
  }
}
GST_END_TEST

void add_device_tests(TCase* tests) {
  if (!foreign_memories().empty()) {
    // Those two give the memory that they take.
    ADD_FOR_EACH_ELEMENT_BUT(tests, foreign_memory_on_either_pad_makes_no_difference,
                             Strings{"hipcvcombine", "hipcvcomposite"});
    tcase_add_test(tests, every_format_goes_to_foreign_memory_and_back);
    tcase_add_test(tests, foreign_memory_goes_only_to_those_who_ask_for_it);
    tcase_add_test(tests, aggregators_take_and_give_foreign_memory);
  }
  tcase_add_test(tests, every_format_is_staged_in_bands);
  tcase_add_test(tests, an_application_gets_a_device_pointer);
  tcase_add_test(tests, order_holds_across_queues_tees_and_flushes);
}

const TestGroup kDeviceTests({.name = "device", .add_tests = add_device_tests});

}  // namespace
}  // namespace elements
