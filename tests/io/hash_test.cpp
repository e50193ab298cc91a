#include "io/hash.h"

#include <gtest/gtest.h>

namespace sonant::test {
namespace {

// Saved files hold these hashes, so the function must never change.
TEST(Hash, IsXxh3) { EXPECT_EQ(hash_bytes(""), 0x2d06800538d394c2); }

TEST(Hash, ChainsDependOnOrderAndBoundaries) {
  EXPECT_NE(hash_bytes("b", hash_bytes("a")), hash_bytes("a", hash_bytes("b")));
  EXPECT_NE(hash_bytes("c", hash_bytes("ab")), hash_bytes("bc", hash_bytes("a")));
}

TEST(Hash, BytesOfCoversEveryElement) {
  const std::uint16_t values[] = {0x6261, 0x6463};
  EXPECT_EQ(bytes_of(std::span<const std::uint16_t>(values)), "abcd");
}

}  // namespace
}  // namespace sonant::test
