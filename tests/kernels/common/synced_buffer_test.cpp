#include "common/gpu/synced_buffer.hpp"

#include <cstring>

#include "tests/support/harness.hpp"

namespace hipcv::gpu {
namespace {

constexpr std::size_t kBytes = 1 << 20;

class MirrorTest : public testing::Test {
 protected:
  static void fill(SyncedBuffer& mirror, int value) {
    std::memset(*mirror.begin_host_access(Access::replace), value, kBytes);
    mirror.end_host_access(Access::replace);
  }

  static int last_byte(SyncedBuffer& mirror) {
    const int value = (*mirror.begin_host_access(Access::read))[kBytes - 1];
    mirror.end_host_access(Access::read);
    return value;
  }

  static void copy(SyncedBuffer& from, SyncedBuffer& to, Stream& stream) {
    const std::uint8_t* source = *from.begin_device_access(stream, Access::read);
    ASSERT_TRUE(stream.copy(*to.begin_device_access(stream, Access::replace), source, kBytes));
    ASSERT_TRUE(from.end_device_access(stream) && to.end_device_access(stream));
  }

  Device& device = support::test_stream().device();
  std::unique_ptr<Stream> first = std::move(*device.make_stream());
  std::unique_ptr<Stream> second = std::move(*device.make_stream());
  SyncedBuffer a{device, kBytes};
  SyncedBuffer b{device, kBytes};
  SyncedBuffer c{device, kBytes};
};

TEST_F(MirrorTest, WorkIsOrderedAcrossStreams) {
  fill(a, 1);
  copy(a, b, *first);
  copy(b, c, *second);
  EXPECT_TRUE(c.is_on_device());
  EXPECT_EQ(last_byte(c), 1);
}

TEST_F(MirrorTest, AHostWriterWaitsForTheUpload) {
  fill(a, 1);
  copy(a, b, *first);
  fill(a, 2);
  EXPECT_FALSE(a.is_on_device());
  EXPECT_EQ(last_byte(b), 1);
}

TEST_F(MirrorTest, ADeviceWriterWaitsForReaders) {
  fill(a, 1);
  copy(a, b, *first);
  copy(b, c, *second);
  fill(a, 2);
  copy(a, b, *first);
  EXPECT_EQ(last_byte(b), 2);
  EXPECT_EQ(last_byte(c), 1);
}

TEST_F(MirrorTest, ModifyingOnTheHostFetchesFirst) {
  fill(a, 1);
  copy(a, b, *first);
  (*b.begin_host_access(Access::modify))[kBytes - 1] += 4;
  b.end_host_access(Access::modify);
  copy(b, c, *second);
  EXPECT_EQ(last_byte(c), 5);
}

TEST_F(MirrorTest, WritesThroughALastingMapAreSeen) {
  std::uint8_t* mapped = *a.begin_host_access(Access::modify);
  mapped[kBytes - 1] = 1;
  copy(a, b, *first);
  EXPECT_EQ(last_byte(b), 1);
  mapped[kBytes - 1] = 2;
  a.end_host_access(Access::modify);
  copy(a, b, *first);
  EXPECT_EQ(last_byte(b), 2);
}

}  // namespace
}  // namespace hipcv::gpu
