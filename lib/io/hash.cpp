#include "io/hash.h"

#include <xxhash.h>

namespace sonant {

Hash hash_bytes(std::string_view bytes, Hash seed) { return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed); }

}  // namespace sonant
