#include "io/npy.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <optional>
#include <utility>

#include "core/error.h"
#include "io/hash.h"
#include "io/lfs_pointer.h"
#include "io/scalars.h"

namespace sonant {
namespace {

constexpr std::string_view magic = "\x93NUMPY";
constexpr std::size_t longest_header_bytes = 64 << 10;
constexpr std::string_view save_again = "write it again with numpy.save";

[[noreturn]] void refuse(const fs::path& path, std::string_view problem, std::string_view fix = save_again) {
  throw DataError(fmt::format("{}: {}; {}", path.string(), problem, fix));
}

MappedFile map_input(const fs::path& path) {
  try {
    return MappedFile(path);
  } catch (const Error& failure) {
    throw DataError(failure.what());
  }
}

// From little-endian bytes, which may be fewer than the type has.
template <class Number>
Number number_from(std::string_view bytes) {
  Number number = 0;
  std::memcpy(&number, bytes.data(), bytes.size());
  return number;
}

std::string_view header_of(std::string_view file, const fs::path& path) {
  check_not_lfs_pointer(path, file);
  if (!file.starts_with(magic)) refuse(path, "it is not a NumPy .npy file");
  const std::string_view version = file.substr(magic.size(), 2);
  if (version.size() == 2 && (version[0] < 1 || version[0] > 3)) {
    refuse(path, fmt::format("it has format version {}, and only 1 to 3 are known", version[0] & 0xff));
  }
  const std::size_t length_at = magic.size() + 2, start = length_at + (version.starts_with('\1') ? 2 : 4);
  if (file.size() >= start) {
    const auto length = number_from<std::size_t>(file.substr(length_at, start - length_at));
    if (length > longest_header_bytes)
      refuse(path, fmt::format("its header is longer than {} KiB", longest_header_bytes >> 10));
    if (length <= file.size() - start) return file.substr(start, length);
  }
  refuse(path, "it ends inside its header");
}

// The header is a Python dictionary with three known keys, whose values hold no spaces or quotes that matter.
class Header {
 public:
  Header(std::string_view text, const fs::path& path) : path_(path) {
    for (const char letter : text) {
      if (letter != ' ' && letter != '\n') text_ += letter == '"' ? '\'' : letter;
    }
  }

  // As in <f4. A structured array has a list of fields in its place.
  std::string_view type() const { return after("'descr':").starts_with('[') ? "[...]" : between("'descr':'", "'"); }

  bool is_column_major() const {
    const std::string_view value = between("'fortran_order':", ",}");
    if (value != "True" && value != "False") refuse_as_damaged();
    return value == "True";
  }

  std::vector<Index> shape() const {
    std::vector<Index> extents;
    for (std::string_view rest = between("'shape':(", ")"); !rest.empty();) {
      std::string_view item = rest.substr(0, rest.find(','));
      rest.remove_prefix(std::min(item.size() + 1, rest.size()));
      if (item.ends_with('L')) item.remove_suffix(1);  // from Python 2
      const std::optional<Index> extent = parse_integer(item);
      if (!extent) refuse_as_damaged();
      extents.push_back(*extent);
    }
    return extents;
  }

 private:
  [[noreturn]] void refuse_as_damaged() const {
    refuse(path_, fmt::format("its header is damaged: {}", excerpt(text_)));
  }

  std::string_view after(std::string_view opening) const {
    const std::size_t at = text_.find(opening);
    if (at == std::string::npos) refuse_as_damaged();
    return std::string_view(text_).substr(at + opening.size());
  }

  std::string_view between(std::string_view opening, std::string_view closing_letters) const {
    const std::string_view rest = after(opening);
    const std::size_t end = rest.find_first_of(closing_letters);
    if (end == std::string_view::npos) refuse_as_damaged();
    return rest.substr(0, end);
  }

  const fs::path& path_;
  std::string text_;
};

// StoredTensor's name for NumPy's, or nothing.
std::string stored_type(std::string_view type) {
  constexpr std::string_view byte_orders = "<>|=", kinds = "fiu", sizes = "1248";
  if (type == "|b1") return "BOOL";
  if (type.size() != 3 || byte_orders.find(type[0]) == type.npos) return "";
  if (kinds.find(type[1]) == type.npos || sizes.find(type[2]) == type.npos) return "";
  return fmt::format("{}{}", "FIU"[kinds.find(type[1])], 8 * (type[2] - '0'));
}

std::optional<Index> whole_number(const StoredTensor& element) {
  if (element.type.starts_with('F')) {
    const double value = element.type == "F64" ? number_from<double>(element.bytes) : element.floats().front();
    if (value != std::trunc(value) || std::abs(value) >= 0x1p63) return std::nullopt;
    return static_cast<Index>(value);
  }
  const auto value = number_from<Index>(element.bytes);
  const auto spare_bits = 64 - 8 * element.bytes.size();
  if (element.type.starts_with('I')) return value << spare_bits >> spare_bits;  // spreads the sign
  return value < 0 ? std::nullopt : std::optional(value);
}

// The format wants the data aligned to 64 bytes, after a newline.
std::string encode_header(std::string_view type, const std::vector<Index>& shape, Index least_size = 0) {
  std::string header = fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': ({}{}), }}", type,
                                   fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
  const Index prefix = std::ssize(magic) + 4;
  const Index length = std::max(round_up(prefix + std::ssize(header) + 1, 64), least_size) - prefix;
  header.resize(length, ' ');
  header.back() = '\n';
  const std::string version_and_length{1, 0, static_cast<char>(length % 256), static_cast<char>(length / 256)};
  return std::string(magic) + version_and_length + header;
}

template <class Element>
void write_array(const fs::path& path, std::string_view type, std::span<const Element> values,
                 const std::vector<Index>& shape) {
  const StoredTensor array{
      stored_type(type), shape, {reinterpret_cast<const char*>(values.data()), values.size_bytes()}};
  if (const std::string problem = array.inconsistency(); !problem.empty()) {
    throw Error(fmt::format("cannot write {}: the array {}", path.string(), problem));
  }
  AtomicFile file(path);
  file.write(encode_header(type, shape));
  file.write(array.bytes);
  file.commit(/*durable=*/false);  // these come in thousands, and can be made again
}

}  // namespace

NpyFile::NpyFile(const fs::path& path) : path_(path), file_(map_input(path)) {
  const std::string_view file = file_.bytes(), text = header_of(file, path);
  const Header header(text, path);
  const std::string_view type = header.type();
  stored_ = {stored_type(type), header.shape(), file.substr(text.data() + text.size() - file.data())};
  if (stored_.element_size() == 0) {
    refuse(path, type == "|O" ? "it holds pickled Python objects" : fmt::format("it has the type {}", excerpt(type)),
           "save a plain array of floats or integers");
  }
  if (const std::string problem = stored_.inconsistency(); !problem.empty()) refuse(path, "the array " + problem);
  is_big_endian_ = type.starts_with('>');
  is_column_major_ = header.is_column_major();
}

std::string NpyFile::row_major_little_endian() const {
  std::string bytes(stored_.bytes);
  const Index size = stored_.element_size(), count = std::ssize(bytes) / size;
  for (Index from = 0; is_column_major_ && from < count; ++from) {
    Index to = 0, rest = from;
    for (const Index extent : shape()) to = to * extent + std::exchange(rest, rest / extent) % extent;
    stored_.bytes.copy(&bytes[to * size], size, from * size);
  }
  for (auto at = bytes.begin(); is_big_endian_ && at != bytes.end(); at += size) std::reverse(at, at + size);
  return bytes;
}

std::vector<float> NpyFile::floats() const {
  if (!is_big_endian_ && !is_column_major_) return stored_.floats();
  return StoredTensor{stored_.type, shape(), row_major_little_endian()}.floats();
}

std::vector<float> NpyFile::floats_along(std::size_t axis, Index first, Index count) const {
  const Index size = stored_.element_size(), extent = shape()[axis], others = std::ssize(stored_.bytes) / size / extent;
  const bool other_is_later = std::any_of(shape().begin() + static_cast<Index>(axis) + 1, shape().end(),
                                          [](Index length) { return length > 1; });
  const bool is_outer = other_is_later != is_column_major_;
  std::string bytes;
  bytes.reserve(count * others * size);
  for (Index place = first; place < first + count; ++place) {
    for (Index other = 0; other < others; ++other) {
      bytes += stored_.bytes.substr((is_outer ? place * others + other : other * extent + place) * size, size);
      if (is_big_endian_) std::reverse(bytes.end() - size, bytes.end());
    }
  }
  return StoredTensor{stored_.type, {count, others}, bytes}.floats();
}

std::vector<Index> NpyFile::integers() const {
  const std::string bytes = row_major_little_endian();
  const Index size = stored_.element_size();
  std::vector<Index> values(bytes.size() / size);
  for (Index at = 0; at < std::ssize(values); ++at) {
    const StoredTensor element{stored_.type, {}, std::string_view(bytes).substr(at * size, size)};
    const std::optional<Index> value = whole_number(element);
    if (!value) {
      refuse(path_, fmt::format("element {} is {}, not a whole number that fits int64", at, element.floats().front()),
             "check that this is the right file");
    }
    values[at] = *value;
  }
  return values;
}

void write_npy(const fs::path& path, std::span<const float> values, const std::vector<Index>& shape) {
  write_array(path, "<f4", values, shape);
}

void write_npy(const fs::path& path, std::span<const Index> values, const std::vector<Index>& shape) {
  std::vector<std::int32_t> narrow;
  for (const Index value : values) {
    if (!std::in_range<std::int32_t>(value)) {
      throw Error(fmt::format("cannot write {}: the value {} does not fit int32", path.string(), value));
    }
    narrow.push_back(static_cast<std::int32_t>(value));
  }
  write_array<std::int32_t>(path, "<i4", narrow, shape);
}

NpyWriter::NpyWriter(const fs::path& path, const std::vector<Index>& row_shape) : file_(path), shape_(row_shape) {
  for (const Index size : row_shape) row_size_ *= size;
  shape_.insert(shape_.begin(), std::numeric_limits<Index>::max());  // so that any count will fit the header
  const std::string header = encode_header("<f4", shape_);
  file_.write(header);
  header_size_ = std::ssize(header);
  shape_[0] = 0;
}

void NpyWriter::write(std::span<const float> rows) {
  file_.write(bytes_of(rows));
  shape_[0] += std::ssize(rows) / row_size_;
}

void NpyWriter::commit() {
  lseek(file_.descriptor(), 0, SEEK_SET);
  file_.write(encode_header("<f4", shape_, header_size_));
  file_.commit(/*durable=*/false);
}

}  // namespace sonant
