#include <algorithm>
#include <numeric>
#include <span>

#include "common/gpu/runtime/upload_ring.hpp"
#include "tests/support/harness.hpp"

namespace hipcv::gpu {
namespace {

/// The source is overwritten as soon as each call returns, and the pieces go round the ring several times.
TEST(Upload, PageableMemoryIsReadBeforeTheCallReturns) {
  const std::unique_ptr<Stream> stream = std::move(*support::test_stream().device().make_stream());
  std::vector<std::uint32_t> expected(UploadRing::kBytes);
  std::iota(expected.begin(), expected.end(), 1);
  const std::span all = std::as_bytes(std::span(expected));
  const Memory on_device = std::move(*stream->allocate(all.size()));

  std::vector<std::byte> piece;
  for (std::size_t done = 0, size = 1; done < all.size(); done += piece.size(), size += size / 2 + 1) {
    const std::span next = all.subspan(done, std::min(size, all.size() - done));
    piece.assign(next.begin(), next.end());
    ASSERT_TRUE(stream->upload(on_device.get() + done, piece.data(), piece.size()));
    std::ranges::fill(piece, std::byte{0});
  }
  std::vector<std::uint32_t> actual(expected.size());
  ASSERT_TRUE(stream->download(actual.data(), on_device.get(), all.size()) && stream->finish());
  EXPECT_TRUE(actual == expected);
}

}  // namespace
}  // namespace hipcv::gpu
