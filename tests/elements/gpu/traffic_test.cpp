// What crosses the bus, and what stays allocated. Only the stand-in runtime can say.
#include "tests/elements/support/support.hpp"

namespace elements {
namespace {

constexpr int kFrames = 4;
const std::string kCounted = video("NV12", 32, 24);

std::string moved_since(const StandinTraffic& before) {
  return printed("%d up, %d down", traffic().uploads - before.uploads,
                 traffic().downloads - before.downloads);
}

/// `first` and `rest` are further properties for the first element and for the others.
std::string chain(const std::string& first, const std::string& rest) {
  return "hipcvflip video-direction=90r " + first + " ! hipcvregions boxes=<2,2,9,9> ! hipcvboxes " + rest +
         " ! hipcvconvert " + rest + " ! video/x-raw,format=RGB ! hipcvresize " + rest +
         " ! video/x-raw,format=RGB,width=12,height=16 ! hipcvtensor name=it " + rest;
}

void expect_traffic(const std::string& line, const char* backend, const char* moved) {
  const Rig host(chain("backend=host", "backend=host"), kCounted);
  const Rig rig(line, kCounted);
  for (int i = 0; i < kFrames; ++i) {
    const StandinTraffic before = traffic();
    EXPECT(rig.outcome(busy_frame(kCounted, i)) == host.outcome(busy_frame(kCounted, i)));
    EXPECT_TEXT(moved_since(before), moved);
  }
  EXPECT_TEXT(rig.get("active-backend"), backend);
}

GST_START_TEST(a_chain_uploads_once_and_downloads_once) {
  expect_traffic(chain("backend=hip", "backend=hip"), "hip", "1 up, 1 down");
}
GST_END_TEST

GST_START_TEST(statistics_stay_on_the_device) {
  const Rig rig("hipcvequalize backend=hip ! hipcvequalize method=clahe ! hipcvthreshold method=otsu",
                kCounted);
  rig.pixels(busy_frame(kCounted));  // The first frame also brings the tables
  const StandinTraffic before = traffic();
  rig.pixels(busy_frame(kCounted));
  EXPECT_TEXT(moved_since(before), "1 up, 1 down");
}
GST_END_TEST

GST_START_TEST(auto_goes_where_the_frame_is) {
  expect_traffic(chain("backend=hip", ""), "hip", "1 up, 1 down");
  expect_traffic(chain("backend=hip device-id=1", ""), "hip", "1 up, 1 down");
  expect_traffic(chain("", ""), "host", "0 up, 0 down");
}
GST_END_TEST

GST_START_TEST(a_frame_crosses_to_where_it_is_wanted) {
  expect_traffic(chain("backend=hip", "backend=host"), "host", "1 up, 1 down");
  expect_traffic(chain("backend=host", "backend=hip"), "hip", "1 up, 1 down");
  expect_traffic(chain("backend=hip device-id=1", "backend=hip"), "hip", "2 up, 2 down");
}
GST_END_TEST

GST_START_TEST(a_frame_that_nobody_maps_is_never_downloaded) {
  const StandinTraffic before = traffic();
  const std::string source = printed("videotestsrc num-buffers=%d ! %s ! ", kFrames, kCounted.c_str());
  EXPECT(launch(source + "hipcvflip video-direction=horiz backend=hip ! tee name=t ! queue ! " +
                chain("", "") +
                " ! fakesink t. ! queue ! hipcvregions boxes=<1,1,4,4> ! hipcvboxes ! fakesink")
             .errors.empty());
  EXPECT_TEXT(moved_since(before), "4 up, 0 down");
}
GST_END_TEST

GST_START_TEST(regions_on_a_shared_device_frame_cost_no_new_memory) {
  const Rig rig(
      "hipcvflip video-direction=horiz backend=hip ! tee name=t ! hipcvregions boxes=<1,1,4,4> ! "
      "hipcvboxes name=it t. ! fakesink async=false enable-last-sample=false",
      kCounted);
  const Rig host("hipcvflip video-direction=horiz ! hipcvregions boxes=<1,1,4,4> ! hipcvboxes", kCounted);
  for (int i = 0; i < kFrames; ++i) {
    const StandinTraffic before = traffic();
    EXPECT(rig.outcome(busy_frame(kCounted, i)) == host.outcome(busy_frame(kCounted, i)));
    EXPECT_TEXT(moved_since(before), "1 up, 1 down");
    EXPECT(i < 2 || traffic().live_bytes == before.live_bytes);
  }
}
GST_END_TEST

GST_START_TEST(foreign_frames_never_visit_the_host) {
  const std::string foreign = foreign_memories().at(0);
  const StandinTraffic before = traffic();
  EXPECT(launch(printed("videotestsrc num-buffers=%d ! ", kFrames) + kCounted +
                " ! hipcvconvert backend=hip ! " + foreign +
                " ! hipcvstash ! hipcvresize ! video/x-raw,format=RGB,width=16 ! hipcvregions "
                "boxes=<1,1,4,4> ! hipcvrestore "
                "! hipcvredact ! hipcvgaussian ! " +
                foreign + " ! hipcvtensor ! fakesink")
             .errors.empty());
  EXPECT_TEXT(moved_since(before), "4 up, 0 down");
}
GST_END_TEST

GST_START_TEST(running_out_of_device_memory_is_an_error_that_says_so) {
  const auto set_capacity =
      reinterpret_cast<decltype(&hipcv_standin_set_capacity)>(standin_function("hipcv_standin_set_capacity"));
  const std::size_t at_rest = traffic().live_bytes;
  const std::string line =
      "videotestsrc num-buffers=2 ! " + kCounted + " ! " + chain("backend=hip", "") + " ! fakesink";
  for (std::size_t room = 0; room < 6000; room += 500) {
    set_capacity(at_rest + room);
    const Strings errors = launch(line).errors;
    EXPECT(!errors.empty() && is_one_with({errors[0]}, "could not allocate device memory: out of memory"));
    EXPECT_EQ(traffic().live_bytes, at_rest);
  }
  set_capacity(SIZE_MAX);
  EXPECT(launch(line).errors.empty());
}
GST_END_TEST

GST_START_TEST(memory_does_not_grow_and_is_freed_at_null) {
  const Subject& it = subject(__i__);
  const std::size_t at_rest = traffic().live_bytes;
  const Rig rig(it.lines().back(), kCounted, it.output);
  const auto run = [&] {
    for (int i = 0; i < kFrames; ++i) rig.pixels(busy_frame(kCounted));
    return traffic().live_bytes;
  };
  const std::size_t in_use = run();
  EXPECT_EQ(in_use > at_rest, it.touches_pixels());
  EXPECT_EQ(run(), in_use);
  ASSERT_SET_STATE(rig.element(), GST_STATE_NULL, GST_STATE_CHANGE_SUCCESS);
  EXPECT_EQ(traffic().live_bytes, at_rest);
}
GST_END_TEST

GST_START_TEST(animating_a_property_allocates_no_device_memory) {
  for (const auto& [line, property] :
       {std::pair{"hipcvgamma", "gamma"},
        {"hipcvgaussian size=31", "sigma"},
        {"hipcvsharpen", "amount"},
        {"hipcvbalance", "saturation"},
        {"hipcvequalize method=clahe", "clip-limit"},
        {"hipcvrotate", "angle"},
        {"hipcvcrop left=2 backend=hip ! hipcvsharpen ! hipcvgamma name=it", "gamma"}}) {
    const Rig device(line + kBackends[1], kCounted);
    const Rig host(line + kBackends[0], kCounted);
    int allocations = 0;
    for (int i = 0; i < 3 * kFrames; ++i) {
      if (i == kFrames) allocations = traffic().allocations;
      for (const Rig* rig : {&device, &host}) rig->set(printed("%s=1.%02d", property, 10 + 7 * i));
      EXPECT(device.pixels(busy_frame(kCounted, i)) == host.pixels(busy_frame(kCounted, i)));
    }
    EXPECT_EQ(traffic().allocations, allocations);
  }
}
GST_END_TEST

void add_traffic_tests(TCase* tests) {
  tcase_add_test(tests, animating_a_property_allocates_no_device_memory);
  ADD_FOR_EACH_ELEMENT(tests, memory_does_not_grow_and_is_freed_at_null);
  tcase_add_test(tests, foreign_frames_never_visit_the_host);
  tcase_add_test(tests, running_out_of_device_memory_is_an_error_that_says_so);
  tcase_add_test(tests, a_chain_uploads_once_and_downloads_once);
  tcase_add_test(tests, auto_goes_where_the_frame_is);
  tcase_add_test(tests, statistics_stay_on_the_device);
  tcase_add_test(tests, a_frame_crosses_to_where_it_is_wanted);
  tcase_add_test(tests, a_frame_that_nobody_maps_is_never_downloaded);
  tcase_add_test(tests, regions_on_a_shared_device_frame_cost_no_new_memory);
}

const TestGroup kTrafficTests({.name = "traffic", .add_tests = add_traffic_tests, .needs_standin = true});

}  // namespace
}  // namespace elements
