#include "fuzzer.h"
#include "io/hash.h"
#include "io/npy.h"

namespace sonant::fuzz {

// With a divider, the input is a header and the data, so that editing the header keeps its length right.
void run(std::string_view input) {
  std::string bytes(input);
  if (input.find(divider) != input.npos) {
    const std::vector<std::string> parts = parts_of(input, 2);
    const auto length = static_cast<std::uint32_t>(parts[0].size());
    bytes = std::string("\x93NUMPY\2\0", 8).append(bytes_of(std::span(&length, 1))) + parts[0] + parts[1];
  }
  const NpyFile file(write_scratch("a.npy", bytes));
  Index count = 1;
  for (const Index extent : file.shape()) count *= extent;
  require(count <= std::ssize(bytes), "a file holds no more values than bytes");
  require(std::ssize(file.floats()) == count, "the floats fill the shape");
  require(std::ssize(file.integers()) == count, "the integers fill the shape");
}

std::vector<std::string> seeds() {
  write_npy(scratch() / "seed", std::vector<float>{1, 2, 3, 4, 5, 6}, {2, 3});
  std::vector<std::string> all{read_file(scratch() / "seed")};
  for (const char* header : {"{'descr': '>i2', 'fortran_order': True, 'shape': (2, 2), }",
                             "{'descr': '<f8', 'fortran_order': False, 'shape': (), }",
                             "{'descr': '|u1', 'fortran_order': True, 'shape': (2L, 1L, 4L), }"})
    all.push_back(std::string(header) + divider + "12345678");
  return all;
}

std::vector<std::string> words() {
  return {"'descr':",
          "'shape':(",
          "'fortran_order':",
          "True",
          "False",
          "<f2",
          ">f4",
          "<i8",
          "<u8",
          "|b1",
          "|O",
          "=i4",
          "0,",
          "-1",
          "1e18",
          "4294967296",
          "9223372036854775807",
          "[('a','<f4')]"};
}

}  // namespace sonant::fuzz
