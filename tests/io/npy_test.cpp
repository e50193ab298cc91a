#include "io/npy.h"

#include <cmath>

#include "message_of.h"
#include "support/files.h"

namespace sonant::test {
namespace {

using testing::ElementsAre;

template <class Element>
std::string bytes_of(const std::vector<Element>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(Element)};
}

std::string npy(const std::string& type, const std::string& shape, const std::string& data,
                const std::string& is_fortran = "False", char version = 1) {
  const std::string header = "{'descr': " + type + ", 'fortran_order': " + is_fortran + ", 'shape': " + shape + ", }\n";
  return "\x93NUMPY" + std::string{version, 0, static_cast<char>(header.size())} +
         std::string(version == 1 ? 1 : 3, '\0') + header + data;
}

class Npy : public testing::Test {
 protected:
  NpyFile open(const std::string& bytes) const { return NpyFile(write_bytes(path, bytes)); }

  std::string refusal(const std::string& bytes) const {
    std::string message = message_of<DataError>([&] { open(bytes).integers(); });
    EXPECT_CONTAINS(message, path.string());
    return message;
  }

  TemporaryFolder folder;
  fs::path path = folder / "array.npy";
};

TEST_F(Npy, WritesWhatNumPyWrites) {
  write_npy(path, std::vector<Index>{3, -1}, {2});
  const std::string header = "{'descr': '<i4', 'fortran_order': False, 'shape': (2,), }";
  EXPECT_EQ(read_bytes(path), std::string("\x93NUMPY\1\0\x76\0", 10) + header + std::string(117 - header.size(), ' ') +
                                  "\n" + bytes_of<std::int32_t>({3, -1}));
}

TEST_F(Npy, ReadsBackWhatItWrote) {
  for (const auto& [shape, values] : std::vector<std::pair<std::vector<Index>, std::vector<float>>>{
           {{2, 1, 2}, {1.5, -2, 0, 1e-20F}}, {{}, {7}}, {{0, 80}, {}}}) {
    write_npy(path, values, shape);
    EXPECT_EQ(NpyFile(path).shape(), shape);
    EXPECT_EQ(NpyFile(path).floats(), values);
  }
}

TEST_F(Npy, WritesNothingThatWouldBeWrong) {
  EXPECT_CONTAINS(message_of<Error>([&] { write_npy(path, std::vector<float>(5), {2, 3}); }), "[2, 3]");
  EXPECT_CONTAINS(message_of<Error>([&] { write_npy(path, std::vector<Index>{Index{1} << 31}, {1}); }), "int32");
  EXPECT_TRUE(fs::is_empty(folder.path()));
}

TEST_F(Npy, ConvertsEveryTypeInEveryVersion) {
  const std::vector<std::pair<std::string, std::string>> arrays{{"'<f2'", bytes_of<std::uint16_t>({0x4200, 0xc000})},
                                                                {"'<f4'", bytes_of<float>({3, -2})},
                                                                {"'<f8'", bytes_of<double>({3, -2})},
                                                                {"'|i1'", bytes_of<std::int8_t>({3, -2})},
                                                                {"'<i2'", bytes_of<std::int16_t>({3, -2})},
                                                                {"'<i4'", bytes_of<std::int32_t>({3, -2})},
                                                                {"'<i8'", bytes_of<Index>({3, -2})},
                                                                {"'>i2'", std::string("\0\3\xff\xfe", 4)}};
  for (const auto& [type, data] : arrays) {
    for (const char version : {1, 2, 3}) {
      const NpyFile file = open(npy(type, "(2,)", data, "False", version));
      EXPECT_THAT(file.floats(), ElementsAre(3, -2)) << type;
      EXPECT_THAT(file.integers(), ElementsAre(3, -2)) << type;
    }
  }
  EXPECT_THAT(open(npy("'|u1'", "(1,)", "\xff")).integers(), ElementsAre(255));
  EXPECT_THAT(open(npy("'<i8'", "(1,)", bytes_of<Index>({INT64_MAX}))).integers(), ElementsAre(INT64_MAX));
}

TEST_F(Npy, TurnsFortranOrderIntoRowMajor) {
  const NpyFile file = open(npy("'|u1'", "(2, 3, 2)", {0, 6, 2, 8, 4, 10, 1, 7, 3, 9, 5, 11}, "True"));
  EXPECT_THAT(file.shape(), ElementsAre(2, 3, 2));
  EXPECT_THAT(file.floats(), ElementsAre(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11));
}

TEST_F(Npy, RefusesFaultyFilesByName) {
  EXPECT_CONTAINS(message_of<DataError>([&] { NpyFile{path}; }), path.string());
  EXPECT_CONTAINS(refusal("PK\3\4"), "not a NumPy");
  EXPECT_CONTAINS(refusal(npy("'<f4'", "()", "1234", "False", 4)), "version 4");
  EXPECT_CONTAINS(refusal(npy("'|O'", "(1,)", "pickle")), "Python objects");
  EXPECT_CONTAINS(refusal(npy("'<U1'", "(1,)", "abcd")), "type <U1");
  EXPECT_CONTAINS(refusal(npy("[('a', '<f4')]", "(1,)", "abcd")), "plain array");
  EXPECT_CONTAINS(refusal(npy("'<f4'", "(one,)", "abcd")), "damaged");
  EXPECT_CONTAINS(refusal(npy("'<f4'", "(1,)", "abcd", "Maybe")), "damaged");
  EXPECT_CONTAINS(refusal(npy("'<f4'", "(-1,)", "")), "impossible shape");
  EXPECT_CONTAINS(refusal(npy("'<f4'", "(4294967296, 4294967296)", "")), "impossible shape");
  EXPECT_CONTAINS(refusal(npy("'<u8'", "(1,)", std::string(8, '\xff'))), "fits int64");
  for (const float value : {0.5F, NAN, INFINITY}) {
    EXPECT_CONTAINS(refusal(npy("'<f4'", "(2,)", bytes_of<float>({1, value}))), "element 1");
  }
  const std::string whole = npy("'<i4'", "(2,)", "12345678");
  for (std::size_t size = 0; size < whole.size(); ++size) EXPECT_CONTAINS(refusal(whole.substr(0, size)), "numpy.save");
}

}  // namespace
}  // namespace sonant::test
