#include <algorithm>
#include <cmath>
#include <limits>

#include "kernels/color/convert/route.hpp"
#include "kernels/geometry/tensor/tensor.hpp"

namespace hipcv::tensor {
namespace {

int channels(const Params& params) { return params.order == Order::gray ? 1 : 3; }

Status check_list(const char* name, const std::vector<double>& values, const Params& params) {
  if (values.size() != 1 && values.size() != static_cast<std::size_t>(channels(params))) {
    return fail(name, " has ", values.size(), " numbers, but needs ",
                channels(params) == 1 ? "one when order is gray" : "one or three");
  }
  if (!std::ranges::all_of(values, [](double value) { return std::isfinite(value); })) {
    return fail(name, " holds something that is not a finite number");
  }
  return {};
}

resample::Normalization normalization(const Params& params) {
  const bool is_float = params.type == Type::float32 || params.type == Type::float16;
  const double scale = params.scale != 0 ? params.scale : is_float ? 1.0 / 255 : 1;
  const double shift = params.zero_point - (params.scale == 0 && params.type == Type::int8 ? 128 : 0);
  resample::Normalization result;
  for (int color = 0; color < channels(params); ++color) {
    const std::size_t channel = params.order == Order::bgr ? 2 - color : color;
    const double deviation = params.deviation[channel % params.deviation.size()];
    result.gain[color] = scale / deviation;
    result.bias[color] = shift - params.mean[channel % params.mean.size()] / deviation;
  }
  return result;
}

Format format_of(const Params& params) {
  if (params.order == Order::gray) return Format::gray8;
  if (params.layout == Axes::nchw) return params.order == Order::rgb ? Format::rgbp : Format::bgrp;
  return params.order == Order::rgb ? Format::rgb : Format::bgr;
}

SampleType sample_type_of(Type type) {
  switch (type) {
    case Type::float32: return SampleType::f32;
    case Type::float16: return SampleType::f16;
    case Type::uint8: return SampleType::u8;
    default: return SampleType::s8;
  }
}

}  // namespace

Status check(const Params& params) {
  HIPCV_TRY(check_list("mean", params.mean, params));
  HIPCV_TRY(check_list("std", params.deviation, params));
  if (std::ranges::count(params.deviation, 0.0) != 0) {
    return fail("std holds a zero, and values are divided by it");
  }
  const auto [gain, bias] = normalization(params);
  for (int c = 0; c < 3; ++c) {
    if (!(255 * std::abs(gain[c]) + std::abs(bias[c]) < std::numeric_limits<float>::max())) {
      return fail("scale, mean, std and zero-point give values too large for a float");
    }
  }
  return {};
}

Layout output_layout(const Params& params, Size in) {
  return {.format = format_of(params),
          .width = params.width != 0 ? params.width : in.width,
          .height = params.height != 0 ? params.height : in.height,
          .tensor_type = sample_type_of(params.type),
          .channels_last = params.layout == Axes::nhwc};
}

Status check_size(const Layout& out) {
  if (dense_bytes(out) <= kMaxBytes) return {};
  const std::string batch = out.batch > 1 ? " in a batch (max-batch) of " + std::to_string(out.batch) : "";
  return fail("with this width, height and type, a ", out.width, "x", out.height, " tensor", batch, " takes ",
              dense_bytes(out) >> 20, " MiB, and the limit is ", kMaxBytes >> 20, " MiB");
}

Planned plan(const Params& params, const Layout& in, const Layout& out, const Executor& executor) {
  HIPCV_TRY(check(params));
  HIPCV_TRY(check_size(out));
  return convert::plan_route(params.conversion(), cutout(params, 0, in, in.bounds(), out).params, in, out,
                             executor);
}

resample::Cutout cutout(const Params& params, int input, const Layout& in, const Rect& window,
                        const Layout& out) {
  Layout seen = in;
  seen.width = window.width;
  seen.height = window.height;
  resample::Params job = resize::resampling(params, seen, out);
  job.normalization = normalization(params);
  job.window = window;
  job.dithers = params.dither == convert::Dither::ordered;
  return {input, convert::as_converted(in, out, params.tone_mapping), job, params.tone_mapping};
}

}  // namespace hipcv::tensor
