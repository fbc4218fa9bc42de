// The one way that kernels are tested: every variant must give the same bytes, and those are held to the
// reference. The variants are each SIMD target, several thread counts and strip heights, and whichever GPU
// runtime is linked. Two of them also check each stage's contract.
#pragma once

#include <gtest/gtest.h>

#include <functional>

#include "common/exec/kernel.hpp"
#include "tests/reference/picture.hpp"
#include "tests/support/content.hpp"

namespace support {

/// A kernel's inputs after the first.
struct OtherInputs {
  std::vector<std::pair<hipcv::Layout, reference::Picture>> pictures;
  std::vector<hipcv::Frame> frames{};  ///< The harness puts the pictures here before it plans each variant.
};

struct Case {
  hipcv::Layout in;
  hipcv::Layout out;
  std::function<hipcv::Planned(const hipcv::Executor&)> plan;
  bool in_place = false;
  OtherInputs* others = nullptr;
  bool weighs_by_alpha = false;  ///< The references treat alpha as a plain channel. alpha_test.cpp sets this.
};

/// Returns the common formats in a list, and one of each other kind in it.
std::vector<hipcv::Format> tested(hipcv::FormatList formats);

/// Does the same, but leaves out formats with an alpha plane. alpha_test.cpp draws on those.
inline std::vector<hipcv::Format> tested_without_alpha_planes(hipcv::FormatList formats) {
  std::vector<hipcv::Format> some = tested(formats);
  std::erase_if(some, [](hipcv::Format format) { return describe(format).has_alpha_plane(); });
  return some;
}

inline hipcv::Format named(std::string_view name) {
  return hipcv::format_named(name).value();  // NOLINT(bugprone-unchecked-optional-access): it throws.
}

/// Returns the kernel that gives another the same data with each frame.
template <class Data>
hipcv::Planned with_data(const hipcv::PlannedWith<const Data&>& planned, const Data& data) {
  HIPCV_TRY(planned);
  return hipcv::kernel_from([kernel = *planned, data](const hipcv::Frame& in, const hipcv::Frame& out) {
    return kernel->run(in, out, data);
  });
}

/// Runs every variant on `input`, checks guards and that they agree, and returns what they made.
reference::Picture run_everywhere(const Case& test, const reference::Picture& input);

/// The same, without the variants that run on a device.
reference::Picture run_on_host(const Case& test, const reference::Picture& input);

/// One run of a host kernel that keeps the layout.
reference::Picture run_once(const hipcv::Layout& layout, const hipcv::Planned& kernel,
                            const reference::Picture& input);

/// Within 1 level of the unrounded reference, and where there are enough samples to say, under 0.3 on
/// average. `leeway` multiplies both.
testing::AssertionResult is_accurate(const reference::Picture& actual, const reference::Picture& exact,
                                     double leeway = 1);

/// The resampler keeps 14 bits between its passes, which for 12-bit samples leaves only two for the fraction.
inline double resampling_leeway(const hipcv::Layout& out) { return out.info().depth == 12 ? 1.3 : 1; }

testing::AssertionResult is_within(double limit, const reference::Picture& actual,
                                   const reference::Picture& expected);

/// The same stream, as the reference describes it.
reference::Video video_of(const hipcv::Layout& layout);

/// Full range for RGB and grey, limited BT.709 for YUV.
hipcv::Layout usual_layout(hipcv::Format format, int width, int height);

/// Any matrix, range and siting.
hipcv::Layout random_layout(Random& random, hipcv::Format format, hipcv::Size size);

/// From 1x1 up, with widths on both sides of each vector length.
hipcv::Size random_size(Random& random);

/// The reference's name for each hipcv::Border.
inline constexpr std::array kBorderNames{"constant", "replicate", "reflect", "reflect101", "wrap"};

/// For SCOPED_TRACE.
std::string text_of(const hipcv::Layout& layout);

/// A stream on the linked runtime's first device.
hipcv::gpu::Stream& test_stream();

}  // namespace support
