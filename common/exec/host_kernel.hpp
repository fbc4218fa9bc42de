// A host kernel that makes a whole frame, a band of rows at a time.
#pragma once

#include "common/exec/bands.hpp"
#include "common/exec/kernel.hpp"

namespace hipcv {

/// One call of a host kernel.
struct Band {
  const Frame& in;
  const Frame& out;
  Rows rows;              ///< Of the output, counted in its full-size plane
  std::uint8_t* scratch;  ///< As Bands gives it
};

class HostKernel : public Kernel {
 public:
  Status run(const Frame& in, const Frame& out) final {
    bands_.run(rows_, 1, [&](Rows rows, std::uint8_t* scratch) { run_band({in, out, rows, scratch}); });
    return {};
  }

 protected:
  /// Call it once, while planning.
  void prepare_bands(const BandNeeds& needs, const Executor& executor) {
    rows_ = needs.rows;
    bands_ = Bands(needs, executor.threads);
  }

 private:
  /// Writes the band's rows and no other byte of the output. The result never depends on where bands start.
  virtual void run_band(const Band& band) const noexcept = 0;

  int rows_ = 0;
  Bands bands_;
};

}  // namespace hipcv
