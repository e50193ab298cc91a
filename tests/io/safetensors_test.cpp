#include "io/safetensors.h"

#include <cmath>

#include "io/hash.h"
#include "message_of.h"
#include "support/files.h"

namespace sonant::test {
namespace {

template <class Element>
std::vector<float> converted(const std::string& type, const std::vector<Element>& values) {
  return StoredTensor{type, {std::ssize(values)}, bytes_of(std::span(values))}.floats();
}

class Safetensors : public testing::Test {
 protected:
  void write_sample() {
    write_safetensors(path,
                      {{"a.flags", {"U8", {3}, "abc"}},
                       {"b.weight", {"F32", {2, 2}, bytes_of(std::span(weights))}},
                       {"c.step", {"I64", {}, bytes_of(std::span(&step, 1))}},
                       {"d.empty", {"F32", {0, 4}, {}}}},
                      {{"settings", "name: \"语音\"\n"}});
  }

  fs::path write_raw(const std::string& header, const std::string& data) {
    const Index length = std::ssize(header);
    return write_bytes(path, std::string(bytes_of(std::span(&length, 1))) + header + data);
  }

  std::string refusal() {
    return message_of<DataError>([&] { SafetensorsFile{path}; });
  }

  TemporaryFolder folder;
  fs::path path = folder / "model.safetensors";
  std::vector<float> weights = {1, -2, 0.5, 1e-30F};
  Index step = 12;
};

TEST_F(Safetensors, ReadsBackWhatItWroteAligned) {
  write_sample();
  const SafetensorsFile file(path);
  EXPECT_EQ(file.metadata().at("settings"), "name: \"语音\"\n");
  EXPECT_EQ(file.tensors().at("b.weight").floats(), weights);
  EXPECT_EQ(file.tensors().at("b.weight").shape, (std::vector<Index>{2, 2}));
  EXPECT_EQ(file.tensors().at("c.step").floats(), std::vector<float>{12});
  EXPECT_EQ(file.tensors().at("d.empty").shape, (std::vector<Index>{0, 4}));
  for (const auto& [name, tensor] : file.tensors()) {
    EXPECT_EQ(reinterpret_cast<std::uintptr_t>(tensor.bytes.data()) % tensor.element_size(), 0) << name;
  }
}

TEST_F(Safetensors, ReplacesAnInheritedChecksum) {
  write_sample();
  write_safetensors(path, {}, SafetensorsFile(path).metadata());
  EXPECT_TRUE(SafetensorsFile(path).tensors().empty());
}

TEST_F(Safetensors, ReportsEveryFlippedBit) {
  write_sample();
  const std::string whole = read_bytes(path);
  for (std::size_t bit = 0; bit < 8 * whole.size(); ++bit) {
    std::string damaged = whole;
    damaged[bit / 8] ^= static_cast<char>(1 << bit % 8);
    fs::remove(path);
    write_bytes(path, damaged);
    ASSERT_THAT(refusal(), testing::HasSubstr("model.safetensors is damaged")) << "bit " << bit;
  }
}

TEST_F(Safetensors, ReportsEveryTruncationAndAnExtraByte) {
  write_sample();
  const std::string longer = read_bytes(path) + "x";
  for (std::size_t size = 0; size <= longer.size(); ++size) {
    if (size == longer.size() - 1) continue;
    fs::remove(path);
    write_bytes(path, longer.substr(0, size));
    ASSERT_THAT(refusal(), testing::HasSubstr("is damaged")) << "size " << size;
  }
}

TEST_F(Safetensors, ReadsUnalignedDataAndIgnoresAForeignChecksum) {
  const SafetensorsFile file(write_raw(R"({"__metadata__": {"checksum": "md5:0"},
      "a": {"dtype": "U8", "shape": [1], "data_offsets": [0, 1]},
      "b": {"dtype": "F32", "shape": [4], "data_offsets": [1, 17]}})",
                                       "x" + std::string(bytes_of(std::span(weights)))));
  EXPECT_EQ(file.tensors().at("b").floats(), weights);
}

TEST_F(Safetensors, RefusesMalformedHeaders) {
  const auto tensor = [](const std::string& type, const std::string& shape, const std::string& offsets) {
    return R"({"a":{"dtype":)" + type + R"(,"shape":)" + shape + R"(,"data_offsets":)" + offsets + "}}";
  };
  const std::pair<std::string, std::string> cases[] = {
      {"", "not a JSON object"},
      {"[]", "not a JSON object"},
      {std::string(100'000, '['), "nested too deeply"},
      {"[" + std::string(1'000'000, ','), "more than 1,000,000 values"},
      {R"({"__metadata__":[]})", "metadata is not a JSON object"},
      {R"({"__metadata__":{"a":1}})", "'a' is not text"},
      {R"({"a":1})", "has no dtype"},
      {tensor("4", "[1]", "[0,4]"), "has no dtype"},
      {tensor("\"F128\"", "[1]", "[0,4]"), "unsupported type 'F128'"},
      {tensor("\"F32\"", "[-1]", "[0,4]"), "as its shape"},
      {tensor("\"F32\"", "[1.0]", "[0,4]"), "as its shape"},
      {tensor("\"F32\"", "[9223372036854775808]", "[0,4]"), "as its shape"},
      {tensor("\"F32\"", "[4611686018427387905]", "[0,4]"), "impossible shape"},
      {tensor("\"F32\"", "[0,4294967296,4294967296]", "[0,0]"), "impossible shape"},
      {tensor("\"F32\"", "[2]", "[0,4]"), "has 4 bytes, but F32 [2] needs 8"},
      {tensor("\"F32\"", "[1]", "[4,0]"), "no start and end"},
      {tensor("\"F32\"", "[1]", "[0]"), "no start and end"},
      {tensor("\"F32\"", "[2]", "[0,8]"), "cut short"},
      {tensor("\"U8\"", "[3]", "[1,4]"), "overlap or leave a gap"},
      {R"({"a":{"dtype":"U8","shape":[4],"data_offsets":[0,4]},"b":{"dtype":"U8","shape":[4],"data_offsets":[0,4]}})",
       "overlap or leave a gap"}};
  for (const auto& [header, expected] : cases) {
    write_raw(header, "1234");
    EXPECT_CONTAINS(refusal(), expected);
  }
}

TEST_F(Safetensors, NamesAMissingFile) { EXPECT_CONTAINS(refusal(), "model.safetensors: No such file"); }

TEST_F(Safetensors, WritesNothingItCouldNotRead) {
  EXPECT_CONTAINS(message_of<Error>([&] { write_safetensors(path, {{"a", {"F32", {2}, "1234"}}}, {}); }), "needs 8");
  EXPECT_CONTAINS(message_of<Error>([&] { write_safetensors(path, {}, {{"a", "\xff"}}); }), "not valid UTF-8");
  EXPECT_TRUE(fs::is_empty(folder.path()));
}

TEST(StoredTensor, ConvertsToFloats) {
  EXPECT_EQ(converted<std::uint16_t>("F16", {0x3c00, 0xc100, 0x0001, 0x7bff, 0xfc00}),
            (std::vector<float>{1, -2.5, 0x1p-24, 65504, -INFINITY}));
  EXPECT_TRUE(std::isnan(converted<std::uint16_t>("F16", {0x7e00})[0]));
  EXPECT_EQ(converted<std::uint16_t>("BF16", {0x3f80, 0xc020}), (std::vector<float>{1, -2.5}));
  EXPECT_EQ(converted<double>("F64", {0.25}), std::vector<float>{0.25});
  EXPECT_EQ(converted<std::int8_t>("I8", {-3}), std::vector<float>{-3});
}

}  // namespace
}  // namespace sonant::test
