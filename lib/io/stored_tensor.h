#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/types.h"

namespace sonant {

struct StoredTensor {
  std::string type;  // the format's name for it: F32, F64, F16, BF16, I64, ...
  std::vector<Index> shape;
  std::string_view bytes;  // may be unaligned in a file from another program

  // Any numeric type, converted.
  std::vector<float> floats() const;

  // In bytes; zero for an unsupported type.
  Index element_size() const;

  // Completes "the tensor ..." if type, shape and bytes disagree; otherwise empty.
  std::string inconsistency() const;
};

}  // namespace sonant
