// What gst-inspect shows of each element, and whether its properties keep what they are given.
#include "tests/elements/support/support.hpp"

namespace elements {
namespace {

GST_START_TEST(is_described) {
  const Owned<GstElement> element = make_element(subject(__i__).name);
  GstElementFactory* factory = gst_element_get_factory(element.get());
  EXPECT(g_str_has_prefix(GST_OBJECT_NAME(factory), "hipcv"));
  EXPECT(g_str_has_prefix(G_OBJECT_TYPE_NAME(element.get()), "GstHipCv"));
  EXPECT_EQ(gst_plugin_feature_get_rank(GST_PLUGIN_FEATURE(factory)), GST_RANK_NONE);
  for (const char* key :
       {GST_ELEMENT_METADATA_LONGNAME, GST_ELEMENT_METADATA_DESCRIPTION, GST_ELEMENT_METADATA_AUTHOR}) {
    EXPECT(strlen(gst_element_factory_get_metadata(factory, key)) > 3);
  }
  EXPECT(strstr(gst_element_factory_get_metadata(factory, GST_ELEMENT_METADATA_KLASS), "Video"));
}
GST_END_TEST

GST_START_TEST(properties_are_live_and_numbers_controllable) {
  const Owned<GstElement> element = make_element(subject(__i__).name);
  for (GParamSpec* spec : own_properties(element.get())) {
    note(spec->name);
    EXPECT(strlen(g_param_spec_get_blurb(spec)) > 3);
    EXPECT(spec->flags & G_PARAM_READABLE);
    if (G_IS_PARAM_SPEC_ENUM(spec) && spec->value_type != GST_TYPE_VIDEO_ORIENTATION_METHOD) {
      EXPECT(g_str_has_prefix(g_type_name(spec->value_type), "GstHipCv"));
    }
    const bool is_setting = !g_str_has_prefix(spec->name, "active-");
    const bool is_number = !G_IS_PARAM_SPEC_STRING(spec) && spec->value_type != GST_TYPE_ARRAY;
    EXPECT_EQ((spec->flags & G_PARAM_WRITABLE) != 0, is_setting);
    EXPECT_EQ((spec->flags & GST_PARAM_MUTABLE_PLAYING) != 0, is_setting);
    EXPECT_EQ((spec->flags & GST_PARAM_CONTROLLABLE) != 0, is_setting && is_number);
  }
}
GST_END_TEST

GST_START_TEST(properties_start_at_their_defaults_and_keep_their_limits) {
  const Owned<GstElement> model = make_element(subject(__i__).name);
  for (GParamSpec* spec : own_properties(model.get())) {
    const Owned<GstElement> element =
        make_element(subject(__i__).name);  // Two properties may be names for one setting.
    GObject* object = G_OBJECT(element.get());
    note(spec->name);
    GValue given = G_VALUE_INIT;
    GValue kept = G_VALUE_INIT;
    g_object_get_property(object, spec->name, &kept);
    EXPECT(spec->value_type == GST_TYPE_ARRAY || g_param_value_defaults(spec, &kept));
    g_value_unset(&kept);
    if ((spec->flags & G_PARAM_WRITABLE) == 0) continue;
    for (const std::string& text : extreme_values(spec)) {
      note(spec->name + ("=" + text));
      EXPECT(gst_value_deserialize(g_value_init(&given, spec->value_type), text.c_str()));
      g_object_set_property(object, spec->name, &given);
      g_object_get_property(object, spec->name, &kept);
      EXPECT_EQ(gst_value_compare(&given, &kept), GST_VALUE_EQUAL);
      g_value_unset(&given);
      g_value_unset(&kept);
    }
  }
}
GST_END_TEST

/// A value is either put in force or refused with a warning.
GST_START_TEST(no_property_value_stops_a_stream) {
  const Subject& it = subject(__i__);
  const std::string caps = video("NV12", 18, 10);
  const Owned<GstElement> model = make_element(it.name);
  for (GParamSpec* spec : own_properties(model.get())) {
    if ((spec->flags & G_PARAM_WRITABLE) == 0) continue;
    const Rig rig(it.lines()[0], caps, it.output);
    rig.process(busy_frame(caps));
    for (const std::string& text : extreme_values(spec)) {
      note(it.name + " " + spec->name + "=" + text);
      rig.set(spec->name + ("=" + text));
      Buffer input = busy_frame(caps);
      add_region(input, 0, 0, 2, 2, text.c_str());  // A roi-label that finds nothing gives no tensor
      // These hold frames back, and the deinterlacer may make two of one.
      if (const bool is_lead = strcmp(spec->name, "lead") == 0; is_lead || it.name == "hipcvdeinterlace") {
        EXPECT_EQ(rig.push(std::move(input)), GST_FLOW_OK);
        for (int i = 0; i < (is_lead ? std::stoi(text) : 1); ++i) {
          EXPECT_EQ(rig.push(busy_frame(caps)), GST_FLOW_OK);
        }
        EXPECT(!rig.take_outputs().empty());
      } else {
        EXPECT(!rig.pixels(std::move(input)).empty());
      }
      const Complaints complaints = rig.take_complaints();
      EXPECT(complaints.errors.empty());
      EXPECT(complaints.warnings.empty() || is_one_with(complaints.warnings, spec->name));
    }
  }
}
GST_END_TEST

GST_START_TEST(says_which_back_end_runs) {
  const Subject& it = subject(__i__);
  const std::string caps = video("NV12", 18, 10);
  const Rig rig(it.line(), caps, it.output);
  EXPECT_EQ(it.touches_pixels(),
            strstr(gst_element_get_metadata(rig.element(), "klass"), "Metadata") == nullptr);
  if (!it.touches_pixels()) return;
  EXPECT_TEXT(rig.get("backend"), "auto");
  EXPECT_TEXT(rig.get("active-backend"), "auto");
  const Outcome expected = rig.outcome(busy_frame(caps));
  EXPECT_TEXT(rig.get("active-backend"), "host");
  for (const std::string backend : {"hip", "host", "hip"}) {
    rig.set("backend=" + backend);
    EXPECT(rig.outcome(busy_frame(caps)) == expected);
    EXPECT_TEXT(rig.get("active-backend"), backend);
  }
  gst_element_set_state(rig.element(), GST_STATE_READY);
  EXPECT_TEXT(rig.get("active-backend"), "auto");
}
GST_END_TEST

GST_START_TEST(lists_mix_whole_numbers_and_fractions) {
  const Rig rig("hipcvtensor mean=\"<1, 0.5, 1/4>\"", "");
  EXPECT_TEXT(rig.get("mean"), "< (double)1, (double)0.5, (double)0.25 >");
}
GST_END_TEST

GST_START_TEST(flip_has_the_direction_interface) {
  const Rig rig("hipcvflip", "");
  EXPECT(GST_IS_VIDEO_DIRECTION(rig.element()));
}
GST_END_TEST

void add_property_tests(TCase* tests) {
  ADD_FOR_EACH_ELEMENT(tests, is_described);
  ADD_FOR_EACH_ELEMENT(tests, properties_are_live_and_numbers_controllable);
  ADD_FOR_EACH_ELEMENT(tests, properties_start_at_their_defaults_and_keep_their_limits);
  ADD_FOR_EACH_ELEMENT(tests, no_property_value_stops_a_stream);
  ADD_FOR_EACH_ELEMENT(tests, says_which_back_end_runs);
  tcase_add_test(tests, lists_mix_whole_numbers_and_fractions);
  tcase_add_test(tests, flip_has_the_direction_interface);
}

const TestGroup kPropertyTests({.name = "properties", .add_tests = add_property_tests});

}  // namespace
}  // namespace elements
