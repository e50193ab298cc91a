#include "data/output_guard.h"

#include <gmock/gmock.h>

#include <string>

#include "core/error.h"
#include "data/provenance.h"
#include "support/files.h"

namespace sonant {
namespace {

using test::read_bytes;
using test::write_bytes;
using testing::HasSubstr;

auto is_rejected_with(const std::string& phrase) { return testing::ThrowsMessage<UsageError>(HasSubstr(phrase)); }

class OutputGuardTest : public testing::Test {
 protected:
  // Runs a command that copies `source` to `destination`.
  static void copy_file(const fs::path& source, const fs::path& destination, bool force = false,
                        const std::string& command = "copy") {
    OutputGuard guard(command, {source}, force);
    guard.add_files({{destination, {source}}});
    write_file(destination, read_bytes(source), false);
  }

  // Runs a command that fills out/ with `name`.
  void fill_directory(const std::string& name, bool force = false) const {
    OutputGuard guard("fill", {}, force);
    guard.add_directory(root / "out", {.options = name});
    guard.remove_previous_outputs();
    make_folders(root / "out" / name);
    write_file(root / "out" / name / "table", name, false);
    write_file(root / "out/.marker", "", false);
  }

  const test::TemporaryFolder root;
  const fs::path input = write_bytes(root / "monday/talk", "monday");
  const fs::path other_input = write_bytes(root / "tuesday/talk", "tuesday"), output = root / "out/talk";
};

TEST_F(OutputGuardTest, RepeatsAfterTheInputIsEditedOrEverythingIsMoved) {
  copy_file(input, output);
  copy_file(write_bytes(input, "edited"), output);
  EXPECT_EQ(read_bytes(output), "edited");
  fs::rename(root / "monday", root / "archive");
  fs::copy(root / "out", root / "copy");
  EXPECT_NO_THROW(copy_file(root / "archive/talk", root / "copy/talk"));
}

TEST_F(OutputGuardTest, KeepsForeignAndEditedFilesUnlessForced) {
  write_bytes(output, "mine");
  EXPECT_THAT([&] { copy_file(input, output); }, is_rejected_with("did not write"));
  copy_file(input, output, true);
  const auto modification_time = fs::last_write_time(output);
  fs::last_write_time(write_bytes(output, "Monday"), modification_time);
  EXPECT_THAT([&] { copy_file(input, output); }, is_rejected_with("has changed"));
  EXPECT_EQ(read_bytes(output), "Monday");
  fs::create_symlink("nowhere", root / "out/link");
  EXPECT_THAT([&] { copy_file(input, root / "out/link"); }, is_rejected_with("did not write"));
}

TEST_F(OutputGuardTest, KeepsTheResultOfAnotherInputOrCommand) {
  copy_file(input, output);
  EXPECT_THAT([&] { copy_file(other_input, output); }, is_rejected_with("another input"));
  EXPECT_THAT([&] { copy_file(input, output, false, "other"); }, is_rejected_with("or command"));
  copy_file(other_input, output, true);
  EXPECT_THAT([&] { copy_file(input, output); }, is_rejected_with("another input"));
  EXPECT_EQ(read_bytes(output), "tuesday");
}

TEST_F(OutputGuardTest, NeverReplacesAnInput) {
  fs::create_directory_symlink("monday", root / "link");
  fs::create_symlink(input, root / "symbolic");
  fs::create_hard_link(input, root / "hard");
  for (const char* path : {"new/../monday/talk", "new/../link/talk", "symbolic", "hard"})
    EXPECT_THAT([&] { copy_file(input, root / path, true); }, is_rejected_with("would overwrite an input")) << path;
  EXPECT_FALSE(fs::exists(root / "new"));
  OutputGuard guard("fill", {root / "monday"}, true);
  EXPECT_THAT([&] { guard.add_directory(root / "link/out", {}); }, is_rejected_with("overlaps"));
}

TEST_F(OutputGuardTest, KeepsAFileThatAppearsAfterTheCheck) {
  OutputGuard guard("copy", {input}, false);
  guard.add_files({{output, {input}}});
  write_bytes(output, "mine");
  EXPECT_THAT([&] { write_file(output, "result", false); }, is_rejected_with("did not write"));
  EXPECT_EQ(read_bytes(output), "mine");
}

TEST_F(OutputGuardTest, RepeatsAfterATruncatedRecordOrAKillBeforeTheRename) {
  copy_file(input, output);
  const fs::path record = get_provenance_path(root / "out");
  append_to_file(record, "\n0123");
  copy_file(write_bytes(input, "second"), output);
  // A kill between the record and the rename leaves the previous contents.
  write_bytes(output, "monday");
  copy_file(write_bytes(input, "third"), output);
  copy_file(input, output);
  EXPECT_EQ(read_bytes(output), "third");
  EXPECT_EQ(read_bytes(record).find_first_not_of("0123456789abcdef \n"), std::string::npos);
}

TEST_F(OutputGuardTest, ExcludesASecondCommandAndLeavesNothingBehind) {
  {
    OutputGuard first("speak", {}, false), second("speak", {}, true);
    first.add_locked_file(output);
    first.add_directory(root / "tables", {});
    EXPECT_THAT([&] { second.add_locked_file(root / "tables/../out/talk"); }, is_rejected_with("another command"));
    EXPECT_THAT([&] { second.add_directory(root / "tables", {}); }, is_rejected_with("another command"));
    EXPECT_NO_THROW(second.add_locked_file(root / "out/other"));
  }
  EXPECT_FALSE(fs::exists(root / "out"));
  EXPECT_FALSE(fs::exists(root / "tables"));
}

TEST_F(OutputGuardTest, ReplacesADirectorysResultsWithoutMixingThem) {
  fill_directory("first");
  fill_directory("first");
  EXPECT_THAT([&] { fill_directory("second"); }, is_rejected_with("is not empty"));
  write_bytes(root / "out/notes", "mine");
  fill_directory("second", true);
  EXPECT_FALSE(fs::exists(root / "out/first"));
  EXPECT_EQ(read_bytes(root / "out/second/table"), "second");
  EXPECT_EQ(read_bytes(root / "out/notes"), "mine");
}

}  // namespace
}  // namespace sonant
