#include "fuzzer.h"
#include "io/hash.h"
#include "io/safetensors.h"

namespace sonant::fuzz {

// With a divider, the input is a header and the data, so that editing the header keeps its length right.
void run(std::string_view input) {
  std::string bytes(input);
  if (input.find(divider) != input.npos) {
    const std::vector<std::string> parts = parts_of(input, 2);
    const std::size_t length = parts[0].size();
    bytes = std::string(bytes_of(std::span(&length, 1))) + parts[0] + parts[1];
  }
  const SafetensorsFile file(write_scratch("a.safetensors", bytes));
  std::size_t values = 0;
  for (const auto& [name, tensor] : file.tensors()) values += tensor.floats().size();
  require(values <= bytes.size(), "a file holds no more values than bytes");
}

std::vector<std::string> seeds() {
  write_safetensors(scratch() / "seed", {{"a", {"F32", {1, 2}, "12345678"}}, {"b", {"U8", {3}, "abc"}}}, {{"k", "v"}});
  const std::string ours = read_file(scratch() / "seed");
  return {ours, ours.substr(8, ours.size() - 19) + divider + ours.substr(ours.size() - 11),
          std::string(R"({"h":{"dtype":"F16","shape":[2],"data_offsets":[0,4]},"__metadata__":null,)"
                      R"("e":{"dtype":"I64","shape":[0,9],"data_offsets":[4,4]}})") +
              divider + "abcd"};
}

std::vector<std::string> words() {
  return {"\"dtype\":",
          "\"shape\":",
          "\"data_offsets\":",
          "\"__metadata__\":",
          "\"checksum\":",
          "sonant-xxh3:",
          "F64",
          "BF16",
          "BOOL",
          "U64",
          "I8",
          "[]",
          "{}",
          "null",
          "-1",
          "1e9",
          "\\u0000",
          "\\\"",
          "4294967296",
          "9223372036854775807",
          "18446744073709551615"};
}

}  // namespace sonant::fuzz
