// Brings one input of a mix to the output's colours and to its own size there. It keeps the plans, and a
// picture that comes again is not worked on again.
#pragma once

#include "common/exec/storage.hpp"
#include "kernels/draw/blend/blend.hpp"
#include "kernels/draw/mix/mix.hpp"
#include "kernels/draw/mix/scaler.hpp"

namespace hipcv::mix {

/// Returns the layout that has the same colour samples, and takes any alpha for padding or leaves it out.
Layout without_alpha(Layout layout);

class ScaledInput {
 public:
  struct Request {
    const Input& input;
    const Layout& out;
    Rect shown;  ///< Only this part of the output is needed. Its edges cut no chroma sample.
    bool uses_alpha;
    bool is_rounded;  ///< The picture will get a mask, so its own alpha cannot be its weights.
    convert::Params params;
  };

  /// Gets ready for one frame, and lists no work yet.
  Status begin(const Request& request, const Driver& driver);

  /// Returns the part of the output that write() would fill, if the picture is best written straight there.
  std::optional<Rect> direct_window() const;

  /// Lists the work that writes the picture's colours to the output.
  Status write(const Frame& out, Scaler& scaler);

  /// Lists the work, if any is needed, and returns the picture to blend once that is done.
  Result<blend::Source> source(Scaler& scaler, const Executor& executor);

 private:
  /// A frame that is made from the input's, and the serial of the one that it was made from.
  struct Copy {
    FrameBuffer buffer;
    std::uint64_t serial = 0;
  };

  struct Converted {
    Scaling scaling;
    Copy copy;

    Status plan(const Conversion& conversion, Scaler& scaler);
  };

  Status unpack(const Executor& executor);
  Status multiply_by_alpha(const Driver& driver);
  void choose_conversion(const Request& request);
  Result<Frame> converted(Converted& kept, const Conversion& conversion, const Frame& from, Scaler& scaler,
                          const Executor& executor) const;
  Result<blend::Weights> alpha(Scaler& scaler, const Executor& executor);

  // These describe the current frame.
  Layout layout_;
  Frame frame_;
  std::uint64_t serial_ = 0;
  bool may_repeat_ = false;
  bool uses_alpha_ = false;
  bool multiplies_ = false;
  Rect place_;
  Rect window_;  ///< The part of the output that the conversion makes
  Conversion conversion_;
  bool is_full_ = false;
  bool is_unchanged_ = false;  ///< The colours need no conversion.
  bool can_be_direct_ = false;

  Layout packed_;
  SharedKernel unpacker_;
  Copy unpacked_;
  Copy multiplied_;
  /// The second is for Source::is_full. A picture that moves needs the two in turn.
  std::array<Converted, 2> colors_;
  Converted alpha_;
};

}  // namespace hipcv::mix
