#include "io/tensorboard.h"

#include <boost/crc.hpp>
#include <boost/endian/conversion.hpp>
#include <fmt/core.h>
#include <protozero/pbf_writer.hpp>

#include <algorithm>
#include <bit>
#include <chrono>

#include "core/error.h"
#include "io/hash.h"
#include "io/scalars.h"

namespace sonant {
namespace {

using protozero::pbf_writer;

// Field numbers of TensorFlow's event.proto and summary.proto.
enum EventField { event_time = 1, event_step = 2, event_file_version = 3, event_summary = 5, event_session_log = 7 };
enum SessionLogField { session_status = 1 };
enum SummaryField { summary_value = 1 };
enum ValueField { value_tag = 1, value_scalar = 2, value_image = 4, value_audio = 6 };
enum ImageField { image_height = 1, image_width = 2, image_bytes = 4 };
enum AudioField { audio_sample_rate = 1, audio_bytes = 4, audio_content_type = 5 };
constexpr int status_start = 1;

constexpr std::string_view file_prefix = "events.out.tfevents.";

double seconds_now() {
  return std::chrono::duration<double>(std::chrono::system_clock::now().time_since_epoch()).count();
}

// TensorBoard reads files in the order of their names, so a new one must sort last whatever the clock says.
fs::path next_file_in(const fs::path& folder) {
  make_folders(folder);
  auto stamp = static_cast<Index>(seconds_now());
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    const std::string name = entry.path().stem();
    if (!name.starts_with(file_prefix)) continue;
    stamp = std::max(stamp, parse_integer(name.substr(file_prefix.size())).value_or(0) + 1);
  }
  return folder / fmt::format("{}{:010}.sonant", file_prefix, stamp);
}

std::string with_checksum(std::string_view bytes) {
  boost::crc_optimal<32, 0x1edc6f41, 0xffffffff, 0xffffffff, true, true> crc32c;
  crc32c.process_bytes(bytes.data(), bytes.size());
  const std::uint32_t masked = std::rotr<std::uint32_t>(crc32c.checksum(), 15) + 0xa282ead8;
  return std::string(bytes).append(bytes_of(std::span(&masked, 1)));
}

std::string event_record(Index step, EventField field, const std::string& content) {
  std::string event;
  pbf_writer writer(event);
  writer.add_double(event_time, seconds_now());
  writer.add_int64(event_step, step);
  writer.add_bytes(field, content);
  const std::uint64_t length = event.size();
  return with_checksum(bytes_of(std::span(&length, 1))) + with_checksum(event);
}

// `value` is a Summary.Value that lacks only its tag.
std::string summary_record(const std::string& tag, Index step, std::string value) {
  pbf_writer(value).add_string(value_tag, tag);
  std::string summary;
  pbf_writer(summary).add_message(summary_value, value);
  return event_record(step, event_summary, summary);
}

std::string value_holding(ValueField field, const std::string& message) {
  std::string value;
  pbf_writer(value).add_message(field, message);
  return value;
}

}  // namespace

TensorBoardWriter::TensorBoardWriter(const fs::path& folder, Index first_step) : path_(next_file_in(folder)) {
  std::string start;
  pbf_writer(start).add_enum(session_status, status_start);
  append_to_file(
      path_, event_record(0, event_file_version, "brain.Event:2") + event_record(first_step, event_session_log, start));
}

void TensorBoardWriter::add_scalar(const std::string& tag, Index step, double value) {
  std::string scalar;
  pbf_writer(scalar).add_float(value_scalar, static_cast<float>(value));
  append_to_file(path_, summary_record(tag, step, scalar));
}

void TensorBoardWriter::add_image(const std::string& tag, Index step, std::string_view png) {
  constexpr std::size_t width_offset = 16, height_offset = 20;
  if (!png.starts_with("\x89PNG") || png.size() < height_offset + 4) {
    throw Error(fmt::format("the image for {} is not a PNG file", tag));
  }
  const auto* header = reinterpret_cast<const unsigned char*>(png.data());
  std::string image;
  pbf_writer writer(image);
  writer.add_int32(image_height, boost::endian::load_big_s32(header + height_offset));
  writer.add_int32(image_width, boost::endian::load_big_s32(header + width_offset));
  writer.add_bytes(image_bytes, png.data(), png.size());
  append_to_file(path_, summary_record(tag, step, value_holding(value_image, image)));
}

void TensorBoardWriter::add_audio(const std::string& tag, Index step, std::string_view wav, Index sample_rate) {
  std::string audio;
  pbf_writer writer(audio);
  writer.add_float(audio_sample_rate, static_cast<float>(sample_rate));
  writer.add_bytes(audio_bytes, wav.data(), wav.size());
  writer.add_string(audio_content_type, "audio/wav");
  append_to_file(path_, summary_record(tag, step, value_holding(value_audio, audio)));
}

}  // namespace sonant
