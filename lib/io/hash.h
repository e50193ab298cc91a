#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace sonant {

using Hash = std::uint64_t;

// XXH3. Passing one result as the next `seed` chains several pieces.
Hash hash_bytes(std::string_view bytes, Hash seed = 0);

template <class T>
std::string_view bytes_of(std::span<T> values) {
  return {reinterpret_cast<const char*>(values.data()), values.size_bytes()};
}

}  // namespace sonant
