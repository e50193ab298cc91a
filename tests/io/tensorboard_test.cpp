#include "io/tensorboard.h"

#include <protozero/pbf_reader.hpp>

#include <cstring>
#include <set>

#include "io/canvas.h"
#include "message_of.h"
#include "support/files.h"

namespace sonant::test {
namespace {

std::uint32_t masked_crc32c(std::string_view bytes) {
  std::uint32_t crc = ~0U;
  for (const unsigned char byte : bytes) {
    crc ^= byte;
    for (int bit = 0; bit < 8; ++bit) crc = (crc >> 1) ^ ((crc & 1) * 0x82f63b78);
  }
  return ((~crc >> 15) | (~crc << 17)) + 0xa282ead8;
}

template <class Number>
Number number_at(const std::string& bytes, std::size_t offset) {
  Number number = 0;
  std::memcpy(&number, bytes.substr(offset).data(), sizeof(number));
  return number;
}

// The events of every file in the order that TensorBoard reads them, with their checksums checked.
std::vector<std::string> events_in(const fs::path& folder) {
  std::vector<std::string> events;
  for (const fs::path& path : std::set<fs::path>(fs::directory_iterator(folder), {})) {
    EXPECT_CONTAINS(path.filename().string(), "tfevents");
    const std::string bytes = read_bytes(path);
    for (std::size_t at = 0; at < bytes.size(); at += 16 + events.back().size()) {
      events.push_back(bytes.substr(at + 12, number_at<std::uint64_t>(bytes, at)));
      EXPECT_EQ(number_at<std::uint32_t>(bytes, at + 8), masked_crc32c(bytes.substr(at, 8)));
      EXPECT_EQ(number_at<std::uint32_t>(bytes, at + 12 + events.back().size()), masked_crc32c(events.back()));
    }
  }
  return events;
}

// A reader at the field that a path of field numbers leads to.
protozero::pbf_reader field(const std::string& event, const std::vector<int>& path) {
  protozero::pbf_reader reader(event);
  for (std::size_t depth = 0; depth < path.size(); ++depth) {
    if (depth > 0) reader = reader.get_message();
    if (!reader.next(path[depth])) throw std::runtime_error("no field " + std::to_string(path[depth]));
  }
  return reader;
}

TEST(TensorBoard, WritesScalarsImagesAndAudio) {
  const TemporaryFolder folder;
  const std::string png = Canvas(300, 2).to_png();
  TensorBoardWriter writer(folder / "board", 0);
  writer.add_scalar("train/loss", 7, 0.5);
  writer.add_image("mask", 8, png);
  writer.add_audio("sample", 9, "RIFF", 16000);

  const std::vector<std::string> events = events_in(folder / "board");
  ASSERT_EQ(events.size(), 5);
  EXPECT_EQ(field(events[0], {3}).get_string(), "brain.Event:2");
  EXPECT_EQ(field(events[2], {2}).get_int64(), 7);
  EXPECT_EQ(field(events[2], {5, 1, 1}).get_string(), "train/loss");
  EXPECT_EQ(field(events[2], {5, 1, 2}).get_float(), 0.5);
  EXPECT_EQ(field(events[3], {5, 1, 4, 1}).get_int32(), 2);
  EXPECT_EQ(field(events[3], {5, 1, 4, 2}).get_int32(), 300);
  EXPECT_EQ(field(events[3], {5, 1, 4, 4}).get_bytes(), png);
  EXPECT_EQ(field(events[4], {5, 1, 6, 1}).get_float(), 16000);
  EXPECT_EQ(field(events[4], {5, 1, 6, 4}).get_bytes(), "RIFF");
  EXPECT_CONTAINS(message_of<Error>([&] { writer.add_image("mask", 9, "GIF"); }), "mask is not a PNG");
}

TEST(TensorBoard, EachRestartSortsLastAndMarksItsFirstStep) {
  const TemporaryFolder folder;
  constexpr Index restarts = 12;
  for (Index restart = 0; restart < restarts; ++restart) TensorBoardWriter(folder.path(), 100 - restart);
  const std::vector<std::string> events = events_in(folder.path());
  ASSERT_EQ(events.size(), 2 * restarts);
  for (Index restart = 0; restart < restarts; ++restart) {
    EXPECT_EQ(field(events[2 * restart + 1], {2}).get_int64(), 100 - restart);
    EXPECT_EQ(field(events[2 * restart + 1], {7, 1}).get_enum(), 1);
  }
}

}  // namespace
}  // namespace sonant::test
