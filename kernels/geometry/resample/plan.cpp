#include <algorithm>
#include <cmath>

#include "kernels/geometry/resample/recipe.hpp"

namespace hipcv::resample {
namespace {

/// A matrix coefficient this small is treated as zero plus rounding error.
constexpr double kNegligible = 1e-9;

/// What a sample of the input is multiplied by to become a value.
double input_unit(const Recipe& recipe) {
  const int shift = kFineBits - recipe.in.info().depth;
  return std::ldexp(1, recipe.uses_floats ? std::max(shift, 0) : shift);
}

/// `row` has a factor for each component. `components` are the input components in the slots.
MixRow make_mix_row(const Recipe& recipe, const std::array<double, kMaxComponents>& row, double constant,
                    const std::vector<int>& components) {
  const double unit = input_unit(recipe);
  const double output_unit = 1 << recipe.output_shift;
  const std::array black = sample_values(kOpaqueBlack, recipe.in);
  MixRow mix;
  mix.float_offset = static_cast<float>(constant * output_unit);
  // The offset compensates for the factors' rounding error at opaque black, which also keeps greys grey.
  double offset = std::ldexp(constant * output_unit + 0.5, kFactorBits);
  for (std::size_t slot = 0; slot < components.size(); ++slot) {
    const double factor = row[components[slot]] * output_unit / unit;
    const double scaled = std::ldexp(factor, kFactorBits);
    mix.float_factors[slot] = static_cast<float>(factor);
    mix.factors[slot] = static_cast<int>(std::lrint(scaled));
    offset += (scaled - mix.factors[slot]) * black[components[slot]] * unit;
  }
  mix.offset = static_cast<int>(std::llrint(offset));
  return mix;
}

bool is_identity(const std::vector<MixRow>& mix, std::size_t slots) {
  for (std::size_t i = 0; i < mix.size(); ++i) {
    std::array<int, 3> identity{};
    identity[i] = 1 << kFactorBits;
    if (mix[i].factors != identity || mix[i].offset != 1 << (kFactorBits - 1)) return false;
  }
  return mix.size() == slots;
}

Group make_group(const Params& params, const Recipe& recipe, const Pass& pass, int component) {
  const Layout& in = recipe.in;
  const Layout& out = recipe.out;
  const Rect source = params.source(in);
  const Subsampling from = in.info().subsampling(component);
  const Subsampling to = out.info().subsampling(pass.first);
  const Axis across{{in.width, from.shift_x, in.siting.cosited_x},
                    {out.width, to.shift_x, out.siting.cosited_x},
                    {source.x, source.width},
                    {params.placement.x, params.placement.width}};
  const Axis down{{in.height, from.shift_y, in.siting.cosited_y},
                  {out.height, to.shift_y, out.siting.cosited_y},
                  {source.y, source.height},
                  {params.placement.y, params.placement.height},
                  in.interlaced};
  return {pass.slots, 0, make_taps(down, {pass.picture.y, pass.picture.height}, params.filter, params.chroma),
          make_taps(across, {pass.picture.x, pass.picture.width}, params.filter, params.chroma)};
}

/// Assigns each input component to the pass's next slot.
void add_inputs(const Params& params, const Recipe& recipe, const std::vector<int>& components, Pass& pass) {
  const FormatInfo& format = recipe.in.info();
  for (const int component : components) {
    if (pass.slots == 0 || format.subsampling(component) != format.subsampling(components[pass.slots - 1])) {
      pass.groups.push_back(make_group(params, recipe, pass, component));
    }
    const auto [plane, offset, step] = format.components[component];
    if (pass.slots == 0 || pass.sources.back().plane != plane || pass.sources.back().channels != step) {
      pass.sources.push_back({plane, step, static_cast<int>(pass.groups.size()) - 1});
    }
    pass.sources.back().slots[offset] = pass.slots++;
    ++pass.groups.back().slots;
  }
}

Pass empty_pass(const Params& params, const Recipe& recipe, int first, int colors) {
  const auto [shift_x, shift_y] = recipe.out.info().subsampling(first);
  const Rect picture = intersect(params.placement, recipe.out.bounds());
  Pass pass;
  pass.first = first;
  pass.colors = colors;
  pass.grid = recipe.out.grid(first);
  pass.shift_y = shift_y;
  pass.picture = {picture.x >> shift_x, picture.y >> shift_y, subsampled(picture.width, shift_x),
                  subsampled(picture.height, shift_y)};
  return pass;
}

Pass make_alpha_pass(Params params, const Recipe& recipe) {
  Pass pass = empty_pass(params, recipe, kAlpha, 1);
  const FormatInfo& from = recipe.in.info();
  const double opaque = recipe.out.info().max_value();
  const std::vector components{from.has_alpha ? kAlpha : 0};
  pass.mix = {
      make_mix_row(recipe, {0, 0, 0, opaque / from.max_value()}, from.has_alpha ? 0 : opaque, components)};
  if (!recipe.uses_floats && is_identity(pass.mix, 1)) pass.mix.clear();
  if (!from.has_alpha) params.filter = {Interpolation::nearest};  // The input has a factor of zero.
  add_inputs(params, recipe, components, pass);
  return pass;
}

bool has_alpha_pass(const FormatInfo& from, const FormatInfo& to) {
  return to.has_alpha_plane() || (to.has_alpha && from.has_alpha_plane());
}

Pass make_pass(const Params& params, const Recipe& recipe, int first, int colors) {
  Pass pass = empty_pass(params, recipe, first, colors);
  const ColorMatrix matrix = color_conversion(recipe.in, recipe.out);
  const std::span rows = std::span(matrix.rows).subspan(first, colors);
  std::vector<int> components;
  for (int c = 0; c < recipe.in.info().colors(); ++c) {
    const auto uses = [c](const auto& row) { return std::abs(row[c]) > kNegligible; };
    if (std::ranges::any_of(rows, uses)) components.push_back(c);
  }
  if (components.empty()) components.push_back(0);  // Grey input has constant chroma, so its factor is zero.

  for (const auto& row : rows) pass.mix.push_back(make_mix_row(recipe, row, row[3], components));
  if (!recipe.uses_floats && is_identity(pass.mix, components.size())) pass.mix.clear();
  const FormatInfo& from = recipe.in.info();
  const FormatInfo& to = recipe.out.info();
  if (from.has_alpha && to.has_alpha && !has_alpha_pass(from, to)) components.push_back(kAlpha);
  add_inputs(params, recipe, components, pass);
  return pass;
}

/// Returns whether the filter has so many taps that rounding their weights to 14 bits would be visible.
bool has_long_filter(const Params& params, const Layout& in) {
  constexpr double kLongestRatio = 128;
  const auto [interpolation, antialias, is_for_viewing] = params.filter;
  const bool widens =
      interpolation == Interpolation::area || (antialias && interpolation != Interpolation::nearest);
  return widens && (params.source(in).width > kLongestRatio * params.placement.width ||
                    params.source(in).height > kLongestRatio * params.placement.height);
}

bool may_be_coarse(const Params& params, const Recipe& recipe) {
  constexpr int kMostTaps = 17;  // Beyond a cubic to a quarter of the size, the weights would be too small.
  const auto is_simple = [](const FormatInfo& format) {
    return format.family != Family::rgb && format.depth == 8 && format.is_planewise() && !format.has_alpha;
  };
  const auto suits = [](const Pass& pass) {
    return pass.mix.empty() && pass.picture == Rect{0, 0, pass.grid.width, pass.grid.height} &&
           std::max(pass.groups[0].rows.most, pass.groups[0].columns.most) <= kMostTaps;
  };
  // With less shrinking than by half, the horizontal filter would not average out the rounding.
  const Rect source = params.source(recipe.in);
  return params.filter.is_for_viewing && is_simple(recipe.in.info()) && is_simple(recipe.out.info()) &&
         recipe.in.info().is_subsampled() == recipe.out.info().is_subsampled() && !recipe.out.tensor_type &&
         source.width >= 2 * params.placement.width && source.height >= 2 * params.placement.height &&
         std::ranges::all_of(recipe.passes, suits) && !recipe.is_plane_to_plane();
}

WordCoding word_coding(const FormatInfo& format, bool uses_floats) {
  const int spare = kFineBits - format.depth;
  const int dropped = uses_floats ? 0 : std::max(-spare, 0);
  return {format.low_padding + dropped, format.max_value() >> dropped, std::max(spare, 0)};
}

}  // namespace

bool Recipe::is_plane_to_plane() const {
  const auto is_plain = [](const Pass& pass) {
    return pass.mix.empty() && pass.picture == Rect{0, 0, pass.grid.width, pass.grid.height} &&
           pass.groups[0].rows.is_pair() && pass.groups[0].columns.is_pair();
  };
  return in.format == out.format && in.info().depth == 8 && in.info().is_planewise() &&
         !in.info().has_alpha_plane() && !uses_floats && !normalizes && std::ranges::all_of(passes, is_plain);
}

std::uint32_t Recipe::padding_bits() const {
  const FormatInfo& format = out.info();
  return format.has(kAlpha) && !format.has_alpha ? 0xffU << 8 * format.components[kAlpha].offset : 0;
}

Stage::Traits Recipe::stage_traits() const {
  const double shrinkage = static_cast<double>(dense_bytes(in)) / static_cast<double>(dense_bytes(out));
  return {.cost = 2 + shrinkage / 2, .row_multiple = 2, .layout = out};
}

Rows Recipe::input_rows(Rows rows) const {
  Rows read;
  for (const Pass& pass : passes) {
    const Rows own = rows.in_plane(pass.shift_y);
    for (const Source& source : pass.sources) {
      const int shift = row_shift(in_shape, source.plane);
      const Span span = pass.groups[source.group].rows.reach(
          std::max(own.begin - pass.picture.y, 0), std::min(own.end - pass.picture.y, pass.picture.height));
      if (span.count != 0) {
        read = read.including(span.first << shift).including((span.first + span.count - 1) << shift);
      }
    }
  }
  return read;
}

Recipe make_recipe(const Params& params, const Layout& in, const Layout& out) {
  const FormatInfo& format = out.info();
  Recipe recipe;
  recipe.in = in;
  recipe.out = out;
  recipe.in_shape = in.shape();
  recipe.uses_floats = format.depth > kFineBits || (out.tensor_type && in.info().depth > kFineBits) ||
                       has_long_filter(params, in);
  recipe.input_words = word_coding(in.info(), recipe.uses_floats);
  recipe.output_shift = std::max(kFineBits - format.depth, 0);

  const auto& [gain, bias] = params.normalization;
  const bool plain_bytes = out.tensor_type == SampleType::u8 && gain == Color{1, 1, 1} && bias == Color{};
  recipe.normalizes = out.tensor_type && (recipe.uses_floats || !plain_bytes);
  for (int c = 0; c < 3; ++c) {
    recipe.normalizers[c] = {static_cast<float>(std::ldexp(gain[c], -kByteToFine)),
                             static_cast<float>(bias[c])};
  }

  recipe.dithers =
      params.dithers && !recipe.normalizes && format.depth < std::min(in.info().depth, kFineBits);

  recipe.border = sample_values(params.border_color, out);
  for (int& value : recipe.border) value <<= recipe.output_shift;

  recipe.passes.push_back(make_pass(params, recipe, 0, format.is_subsampled() ? 1 : format.colors()));
  if (format.is_subsampled()) recipe.passes.push_back(make_pass(params, recipe, 1, 2));
  if (has_alpha_pass(in.info(), format)) recipe.passes.push_back(make_alpha_pass(params, recipe));

  recipe.is_coarse = may_be_coarse(params, recipe);
  if (recipe.is_coarse) {
    for (Pass& pass : recipe.passes) {
      pass.groups[0].rows.coarsen();
      pass.groups[0].columns.coarsen();
    }
  }
  return recipe;
}

std::optional<DeviceStep> ResamplingStage::on_device() const {
  return plain_step([this](gpu::Stream& stream) { return device_kernel(recipe_, stream); });
}

Planned plan(const Params& params, const Layout& in, const Layout& out, const Executor& executor) {
  const Recipe recipe = make_recipe(params, in, out);
  return executor.stream != nullptr ? device_kernel(recipe, *executor.stream)
                                    : chain_of(host_stage(recipe, executor.target), executor);
}

}  // namespace hipcv::resample
