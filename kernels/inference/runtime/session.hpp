// A model that ONNX Runtime has loaded.
#pragma once

#include "kernels/inference/runtime/providers.hpp"
#include "kernels/inference/tensors.hpp"

namespace hipcv::inference {

/// This is protobuf's own limit. A larger model keeps its weights in further files.
inline constexpr std::uintmax_t kMaxModelBytes = std::uintmax_t{2} << 30;

/// Lets another thread end a run, which happens between two of the model's nodes.
class RunControl {
 public:
  static Result<RunControl> make();

  void cancel() const;
  const OrtRunOptions* options() const { return options_.get(); }

 private:
  std::shared_ptr<OrtRunOptions> options_;
};

/// Any number of threads may run one session at once.
class Session {
 public:
  /// `threads` is the size of the session's pool for work on the processor, counting a caller of run().
  static Result<std::shared_ptr<const Session>> open(const std::string& path, const ProviderChoice& choice,
                                                     int threads);

  const ModelInfo& info() const { return info_; }
  Provider provider() const { return provider_; }
  int threads() const { return threads_; }

  /// Says why each provider that Provider::automatic would have preferred did not work. It is usually empty.
  const std::string& passed_over() const { return passed_over_; }

  /// `inputs` are in the order of info().
  Result<Outputs> run(std::span<const Tensor> inputs, const RunControl& control) const;

 private:
  std::shared_ptr<OrtSession> session_;
  std::shared_ptr<OrtMemoryInfo> host_memory_;
  ModelInfo info_;
  Provider provider_ = Provider::cpu;
  int threads_ = 1;
  std::string passed_over_;
};

}  // namespace hipcv::inference
