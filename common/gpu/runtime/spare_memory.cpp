#include "common/gpu/runtime/spare_memory.hpp"

namespace hipcv::gpu {

Result<Memory> SpareMemory::allocate(Device& device, std::size_t bytes) {
  const std::scoped_lock lock(mutex_);
  auto block = spare_.lower_bound(bytes);
  if (block == spare_.end() || block->first > 2 * bytes) {
    spare_.clear();
    Result<Memory> memory = device.allocate(bytes);
    HIPCV_TRY(memory);
    block = spare_.emplace(bytes, std::move(*memory));
  }
  const auto lent = std::make_shared<Blocks::node_type>(spare_.extract(block));
  return Memory(lent->mapped().get(), [lent, owner = weak_from_this()](std::uint8_t* /*data*/) {
    if (const std::shared_ptr<SpareMemory> self = owner.lock()) {
      const std::scoped_lock guard(self->mutex_);
      self->spare_.insert(std::move(*lent));
    }
  });
}

}  // namespace hipcv::gpu
