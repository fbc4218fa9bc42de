// The GPU's rows for transcoding. NPP has none of this work, so their yardstick is the copy.
#include "kernels/filter/deinterlace/deinterlace.hpp"
#include "kernels/geometry/resize/resize.hpp"
#include "tests/bench/gpu/gpu_rows.hpp"

namespace bench {

std::vector<GpuRow> transcoding_gpu_rows() {
  using namespace hipcv;
  const auto named = [](const char* name) { return uhd(format_named(name).value_or(Format::nv12)); };
  const Planner converting = std::bind_front(convert::plan, convert::Params{});
  const Planner viewing = std::bind_front(resize::plan, resize::Params::for_viewing());
  const Planner deinterlacing = [](const Layout& in, const Layout& out, const Executor& executor) {
    return Planned(kernel_from(
        [kernel = require(deinterlace::plan({}, in, out, executor))](const Frame& from, const Frame& to) {
          return kernel->run(from, to, {false, from, from, from, from});
        }));
  };
  const Layout full_hd = layout_of(Format::nv12, 1920, 1080);
  const auto hdr = [&](Transfer transfer) {
    Layout layout = named("P010_10LE");
    layout.matrix = kBt2020;
    layout.light = {Primaries::bt2020, transfer};
    return layout;
  };
  std::vector<GpuRow> rows{
      {"Scale for viewing to 1080p, NV12", 0, {viewing, named("NV12"), full_hd, {}}},
      {"Tone-map PQ to 1080p", 0, {viewing, hdr(Transfer::pq), full_hd, {}}},
      {"Tone-map HLG to 1080p", 0, {viewing, hdr(Transfer::hlg), full_hd, {}}},
      {"Deinterlace one field of a still scene, NV12", 0, {deinterlacing, named("NV12"), named("NV12"), {}}},
  };
  for (const auto& [from, to] : {std::pair{"v210", "I422_10LE"},
                                 {"I422_10LE", "v210"},
                                 {"YUY2", "Y42B"},
                                 {"Y42B", "YUY2"},
                                 {"BGR10A2_LE", "GBRA_10LE"},
                                 {"v210", "NV12"},
                                 {"I422_10LE", "NV12"},
                                 {"NV12", "v210"}}) {
    rows.push_back(
        {std::string("Repack ") + from + " to " + to, 0, {converting, named(from), named(to), {}}});
  }
  return rows;
}

}  // namespace bench
