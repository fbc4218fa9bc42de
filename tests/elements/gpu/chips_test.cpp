// A GPU whose chip was not built for. Each case runs in a process of its own, in which no device is open yet.
#include <array>

#include "tests/elements/support/support.hpp"

namespace elements {
namespace {

struct ChipCase {
  const char* built;
  const char* first_chip;  ///< That of the GPU which is used
  const char* second_chip;
  const char* error;  ///< Null if it works
};

constexpr std::array kChipCases = std::to_array<ChipCase>({
    {"gfx1036,gfx1100", "gfx1100", "gfx1036", nullptr},
    {"gfx90a", "gfx90a:sramecc+:xnack-", "gfx90a:sramecc-:xnack+", nullptr},
    {"gfx90a:xnack-", "gfx90a:sramecc+:xnack-", "gfx90a:sramecc-:xnack-", nullptr},
    {"gfx90a:xnack+", "gfx90a:sramecc+:xnack-", "gfx90a:sramecc+:xnack-", "-Dgpu_archs=gfx90a, or"},
    {"gfx90a,gfx1030", "gfx1201", "gfx1201",
     "GPU 0 (stand-in, warps of 32) has the chip gfx1201, but this build has kernels only for "
     "gfx90a,gfx1030. "
     "Build again with -Dgpu_archs=gfx1201, or choose other GPUs with HIP_VISIBLE_DEVICES"},
    {"gfx1100", "gfx1100", "gfx1036",
     "GPU 1 (stand-in, warps of 64) has the chip gfx1036, but this build has kernels only for gfx1100, and "
     "ROCm "
     "needs them for every visible GPU. Build again with -Dgpu_archs=gfx1100,gfx1036, or choose other GPUs "
     "with "
     "HIP_VISIBLE_DEVICES=0"},
    {"sm_80", "sm_89", "sm_61", nullptr},
    {"sm_80,compute_80", "sm_120", "sm_120", nullptr},
    {"sm_80", "sm_90", "sm_90", "has the chip sm_90"},
    {"sm_90a,compute_90a", "sm_100", "sm_100", "has the chip sm_100"},
    {"sm_86,compute_86", "sm_80", "sm_86",
     "-Dgpu_archs=sm_80,sm_86, or choose other GPUs with CUDA_VISIBLE_DEVICES=1"},
});

GST_START_TEST(a_gpu_is_used_only_if_its_chip_was_built_for) {
  const ChipCase& it = kChipCases.at(__i__);
  g_unsetenv("HIP_VISIBLE_DEVICES");
  g_unsetenv("CUDA_VISIBLE_DEVICES");
  g_setenv("HIPCV_STANDIN_BUILT", it.built, TRUE);
  g_setenv("HIPCV_STANDIN_CHIP_0", it.first_chip, TRUE);
  g_setenv("HIPCV_STANDIN_CHIP_1", it.second_chip, TRUE);
  const std::string line = "videotestsrc num-buffers=1 ! " + kSmall + " ! hipcvgamma gamma=2";
  const Strings errors = launch(line + " backend=hip ! fakesink").errors;
  note(joined(errors));
  EXPECT(it.error != nullptr ? is_one_with(errors, it.error) : errors.empty());
  EXPECT_TEXT(joined(launch(line + " ! fakesink").errors), "");
  for (const char* name : {"HIPCV_STANDIN_BUILT", "HIPCV_STANDIN_CHIP_0", "HIPCV_STANDIN_CHIP_1"}) {
    g_unsetenv(name);
  }
}
GST_END_TEST

void add_chip_tests(TCase* tests) {
  tcase_add_loop_test(tests, a_gpu_is_used_only_if_its_chip_was_built_for, 0, kChipCases.size());
}

const TestGroup kChipTests({.name = "chips", .add_tests = add_chip_tests, .needs_standin = true});

}  // namespace
}  // namespace elements
