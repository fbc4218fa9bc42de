// The table of elements. A new element needs a row here, and then gets every test that walks the registry.
#include <algorithm>

#include "tests/elements/support/support.hpp"

namespace elements {
namespace {

std::vector<Subject> filter_subjects() {
  const std::string map = write_map("subject.npy", 2, 1, {0.05F, 0.1F, -0.1F, 0.02F});
  const std::string cube =
      write_file("subject.cube", "LUT_3D_SIZE 2\n1 0 0\n0 0 1\n0 1 0\n1 1 1\n0 0 0\n1 0 1\n0 1 1\n1 1 0\n");
  const std::string zones =
      write_file("subject-zones.json", R"({"width":1,"height":1,"lines":[[0,0.2,1,0.9]]})");
  return {
      {"hipcvbalance", "hue=0.3 brightness=0.1", "", "saturation=0.5", "", false},
      {"hipcvbilateral", "border=constant sigma-color=900", "", "diameter=3", "diameter=1", false},
      {"hipcvborder", "left=3 top=2 right=1 border=reflect", "", "bottom=3", "", true},
      {"hipcvboxblur", "border=constant", "", "size=13", "size=1", false},
      {"hipcvboxes", "color=0xc0ff8000 fill-color=0x4000ff00 font=4", "", "thickness=5",
       "thickness=0 labels=false", false},
      {"hipcvconvert", "", "video/x-raw,format=Y444,colorimetry=1:3:5:1", "chroma-interpolation=linear", "",
       false},
      {"hipcvconvertscale", "", "video/x-raw,width=23,height=9,pixel-aspect-ratio=1/1", "add-borders=false",
       "", true},
      {"hipcvconvolve", "kernel=<0.5,0.2,-0.1> kernel-width=3 offset=9", "", "scale=0.5", "", false},
      {"hipcvcrop", "x=1 y=1", "", "width=9", "", true, true, 2},
      {"hipcvdeinterlace", "mode=interlaced fields=first method=bob", "", "method=blend", "", false},
      {"hipcvedges", "scale=0.2", "", "method=laplacian", nullptr, false},
      {"hipcvemboss", "strength=0.7", "", "size=5", nullptr, false},
      {"hipcvequalize", "method=clahe tiles=2", "", "method=global", nullptr, false},
      {"hipcvflip", "video-direction=90r", "", "video-direction=horiz", "", true},
      {"hipcvgamma", "gamma=3", "", "gamma=0.5", "", false},
      {"hipcvgaussian", "border=constant", "", "sigma=2", "sigma=0", false},
      {"hipcvhistogram", "draw=true", "", "bins=2", nullptr, false},
      {"hipcvinfer", printed("model=%s/selfie.onnx", g_getenv("HIPCV_TEST_MODELS")), "", "roi-label=thing",
       nullptr, false},
      {"hipcvkey", "", "video/x-raw,format=BGRA", "similarity=0.3", nullptr, false},
      {"hipcvlinear", "gain=-1 offset=255", "", "channel-gain=<1,0.5,1>", "", false},
      {"hipcvlut", "location=" + cube, "", "strength=0.5", "", false},
      {"hipcvmedian", "border=constant", "", "size=5", "size=1", false},
      {"hipcvmorphology", "border=constant", "", "operation=tophat", "size=1", false},
      {"hipcvmotion", "", "", "threshold=255", nullptr, false},
      {"hipcvredact", "hold=0 method=fill color=0x4080c0", "", "invert=true", "roi-label=other", false},
      {"hipcvregions", "boxes=<1,1,2,2>", "", "boxes=<3,2,5,4>", "", false},
      {"hipcvremap", "map-type=relative-normalized map=" + map, "", "interpolation=cubic", "", true, false},
      {"hipcvresize", "interpolation=cubic", "video/x-raw,width=23,height=9", "fit=letterbox", "", true},
      {"hipcvrotate", "angle=20 expand=true", "", "angle=-35", "", true},
      {"hipcvsharpen", "border=constant", "", "amount=3", "amount=0", false},
      {"hipcvtensor", "width=12 height=10", "", "width=7", nullptr, true},
      {"hipcvtext", "text=ab font=4 x=1 y=0", "", "x=3", "", false},
      {"hipcvthreshold", "max-value=200", "", "method=gaussian", nullptr, false},
      {"hipcvwarp", "matrix=<1,0.1,0.5,0,1,0,0.002,0,1>", "", "inverse=true", "", true},
      {"hipcvzones", "draw=true font=4 post-messages=false roi-label=other location=" + zones, "",
       "color=0xff0040ff", "", false},
  };
}

/// These elements take two streams, change no frame, or work only as a pair, so they need neighbours.
std::vector<Subject> subjects_with_neighbours() {
  const auto within = [](const std::string& surroundings, Subject subject) {
    subject.surroundings = surroundings;
    return subject;
  };
  const auto after_a_tee = [](const char* first_pad, const char* second_pad) {
    return printed("tee name=two ! queue ! it.%s two. ! queue ! it.%s IT", first_pad, second_pad);
  };
  const std::string boxed = "hipcvregions boxes=<0,0,1,1> ! IT";
  return {
      within("identity ! IT", {"hipcvbatch", "width=12 height=10", "", "fit=letterbox", nullptr, true}),
      within(after_a_tee("sink_0", "sink_1"),
             {"hipcvcombine", "operation=add", "", "operation=xor", nullptr, false}),
      within(after_a_tee("background", "foreground"),
             {"hipcvcomposite", "alpha=0.5 x=1", "", "y=2", nullptr, false}),
      within(after_a_tee("sink_0", "sink_1"),
             {"hipcvmix",
              "layout=grid gap=2 font=4 sink_0::corner-radius=3 sink_0::label=a sink_1::border-width=1",
              "video/x-raw,width=38,height=14", "background=white", nullptr, true}),
      within(boxed, {"hipcvnms", "", "", "max-boxes=1", nullptr, false}),
      within("hipcvstash ! IT", {"hipcvrestore", "", "", "", nullptr, false}),
      within("IT ! hipcvrestore", {"hipcvstash", "", "", "", nullptr, false}),
      within(boxed, {"hipcvtrack", "", "", "", nullptr, false}),
  };
}

Strings registered_names() {
  Strings names;
  GList* features = gst_registry_get_feature_list_by_plugin(gst_registry_get(), "hipcv");
  for (const GList* item = features; item != nullptr; item = item->next) {
    if (GST_IS_ELEMENT_FACTORY(item->data)) names.emplace_back(GST_OBJECT_NAME(item->data));
  }
  gst_plugin_feature_list_free(features);
  std::ranges::sort(names);
  return names;
}

template <class Number>
Strings limits_of(const Number* spec) {
  return {printed("%.17g", static_cast<double>(spec->minimum)),
          printed("%.17g", static_cast<double>(spec->maximum))};
}

}  // namespace

Owned<GstElement> make_element(const std::string& name) {
  return Owned<GstElement>(GST_ELEMENT(gst_object_ref_sink(gst_element_factory_make(name.c_str(), nullptr))));
}

std::vector<GParamSpec*> own_properties(gpointer object) {
  guint count = 0;
  GParamSpec** all = g_object_class_list_properties(G_OBJECT_GET_CLASS(object), &count);
  std::vector<GParamSpec*> own;
  for (guint i = 0; i < count; ++i) {
    if (all[i]->owner_type == G_OBJECT_TYPE(object)) own.push_back(all[i]);
  }
  g_free(static_cast<gpointer>(all));
  return own;
}

Strings extreme_values(GParamSpec* spec) {
  if (G_IS_PARAM_SPEC_INT(spec)) return limits_of(G_PARAM_SPEC_INT(spec));
  if (G_IS_PARAM_SPEC_UINT(spec)) return limits_of(G_PARAM_SPEC_UINT(spec));
  if (G_IS_PARAM_SPEC_UINT64(spec)) return {"0", std::to_string(G_MAXUINT64)};
  if (G_IS_PARAM_SPEC_DOUBLE(spec)) return limits_of(G_PARAM_SPEC_DOUBLE(spec));
  if (G_IS_PARAM_SPEC_BOOLEAN(spec)) return {"true", "false"};
  if (G_IS_PARAM_SPEC_STRING(spec)) return {"caf\u00e9%s", "x"};
  if (spec->value_type == GST_TYPE_ARRAY) return {"<1.0,-2.5,1e30,4.0>", "<0.0>"};
  EXPECT(G_IS_PARAM_SPEC_ENUM(spec));
  const GEnumClass* choices = G_PARAM_SPEC_ENUM(spec)->enum_class;
  Strings nicks;
  for (guint i = 0; i < choices->n_values; ++i) nicks.emplace_back(choices->values[i].value_nick);
  return nicks;
}

int count_elements() { return static_cast<int>(registered_names().size()); }

std::vector<int> elements_but(const std::vector<Strings>& lists) {
  std::vector<int> numbers;
  for (int number = 0; const std::string& name : registered_names()) {
    const auto has_it = [&](const Strings& list) { return std::ranges::find(list, name) != list.end(); };
    if (std::ranges::none_of(lists, has_it)) numbers.push_back(number);
    ++number;
  }
  return numbers;
}

const Subject& subject(int index) {
  static const std::vector<Subject> subjects = [] {
    std::vector<Subject> all = filter_subjects();
    std::ranges::copy(subjects_with_neighbours(), std::back_inserter(all));
    return all;
  }();
  const std::string name = registered_names().at(index);
  const auto row = std::ranges::find(subjects, name, &Subject::name);
  fail_if(row == subjects.end(), "%s needs a row in %s", name.c_str(), __FILE__);
  EXPECT_EQ(count_elements(), subjects.size());
  note(name);
  return *row;
}

bool Subject::has_property(const char* property) const {
  return g_object_class_find_property(G_OBJECT_GET_CLASS(make_element(name).get()), property) != nullptr;
}

std::string Subject::line(const std::string& more) const {
  std::string text = surroundings;
  return text.replace(text.find("IT"), 2, name + " name=it " + settings + " " + more);
}

Strings Subject::lines() const {
  return touches_pixels() ? Strings{line(kBackends[0]), line(kBackends[1])} : Strings{line()};
}

Strings foreign_memories() {
  const Owned<GstPad> pad(gst_element_get_static_pad(make_element("hipcvflip").get(), "sink"));
  const Owned<GstCaps> caps(gst_pad_get_pad_template_caps(pad.get()));
  Strings memories;
  for (guint i = 0; i < gst_caps_get_size(caps.get()); ++i) {
    const GstCapsFeatures* features = gst_caps_get_features(caps.get(), i);
    if (gst_caps_features_contains(features, GST_CAPS_FEATURE_MEMORY_SYSTEM_MEMORY) != FALSE) continue;
    memories.push_back(printed("video/x-raw(%s)", Owned<gchar>(gst_caps_features_to_string(features)).get()));
  }
  return memories;
}

Strings Subject::formats() const {
  const GList* pad = gst_element_get_pad_template_list(make_element(name).get());
  while (GST_PAD_TEMPLATE_DIRECTION(pad->data) != GST_PAD_SINK) pad = pad->next;
  const Owned<GstCaps> caps(gst_pad_template_get_caps(GST_PAD_TEMPLATE(pad->data)));
  if (gst_caps_is_any(caps.get())) return {"NV12", "RGB"};
  const GValue* list = gst_structure_get_value(gst_caps_get_structure(caps.get(), 0), "format");
  if (list == nullptr) return {"NV12", "RGB"};  // It takes any
  Strings names;
  for (guint i = 0; i < gst_value_list_get_size(list); ++i) {
    names.emplace_back(g_value_get_string(gst_value_list_get_value(list, i)));
  }
  EXPECT(!names.empty());
  return names;
}

}  // namespace elements
