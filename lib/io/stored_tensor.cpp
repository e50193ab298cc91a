#include "io/stored_tensor.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#include "core/error.h"
#include "io/scalars.h"

namespace sonant {
namespace {

static_assert(std::endian::native == std::endian::little, "safetensors files are little-endian");

struct BrainFloat {
  std::uint16_t bits;
  explicit operator float() const { return std::bit_cast<float>(static_cast<std::uint32_t>(bits) << 16); }
};

struct HalfFloat {
  std::uint16_t bits;
  explicit operator float() const {
    const int exponent = (bits >> 10) & 31;
    const auto fraction = static_cast<float>(bits & 1023);
    float magnitude = exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(1024 + fraction, exponent - 25);
    if (exponent == 31) magnitude = fraction == 0 ? INFINITY : NAN;
    return (bits >> 15) != 0 ? -magnitude : magnitude;
  }
};

// Elements are copied out, since the format does not promise alignment.
template <class Element>
std::vector<float> to_floats(std::string_view bytes) {
  std::vector<float> values(bytes.size() / sizeof(Element));
  for (std::size_t at = 0; at < values.size(); ++at) {
    Element element;
    std::memcpy(&element, bytes.data() + at * sizeof(Element), sizeof(Element));
    values[at] = static_cast<float>(element);
  }
  return values;
}

struct ElementType {
  std::string_view name;
  Index size;
  std::vector<float> (*convert)(std::string_view);
};

template <class Element>
constexpr ElementType element(std::string_view name) {
  return {name, sizeof(Element), to_floats<Element>};
}

constexpr ElementType element_types[] = {
    element<float>("F32"),         element<double>("F64"),        element<HalfFloat>("F16"),
    element<BrainFloat>("BF16"),   element<std::int8_t>("I8"),    element<std::int16_t>("I16"),
    element<std::int32_t>("I32"),  element<std::int64_t>("I64"),  element<std::uint8_t>("U8"),
    element<std::uint16_t>("U16"), element<std::uint32_t>("U32"), element<std::uint64_t>("U64"),
    element<std::uint8_t>("BOOL")};

const ElementType* find_type(std::string_view name) {
  for (const ElementType& type : element_types) {
    if (type.name == name) return &type;
  }
  return nullptr;
}

}  // namespace

Index StoredTensor::element_size() const {
  const ElementType* found = find_type(type);
  return found == nullptr ? 0 : found->size;
}

std::string StoredTensor::inconsistency() const {
  constexpr std::size_t most_dimensions = 16;
  Index size = element_size();
  if (size == 0) return fmt::format("has the unsupported type '{}'", excerpt(type));
  if (shape.size() > most_dimensions) return fmt::format("has more than {} dimensions", most_dimensions);
  // Zeros are left out of the product, so that they cannot hide an overflow of the other dimensions.
  for (const Index extent : shape) {
    if (extent < 0 || __builtin_mul_overflow(size, std::max<Index>(extent, 1), &size)) {
      return fmt::format("has the impossible shape [{}]", fmt::join(shape, ", "));
    }
  }
  if (std::find(shape.begin(), shape.end(), 0) != shape.end()) size = 0;
  if (size == std::ssize(bytes)) return "";
  return fmt::format("has {} bytes, but {} [{}] needs {}", bytes.size(), type, fmt::join(shape, ", "), size);
}

std::vector<float> StoredTensor::floats() const {
  const ElementType* found = find_type(type);
  if (found == nullptr) throw DataError(fmt::format("a tensor {}; convert it to F32", inconsistency()));
  return found->convert(bytes);
}

}  // namespace sonant
