#include "io/config.h"

#include <fmt/core.h>

#include "io/schema.h"
#include "message_of.h"
#include "support/files.h"

namespace sonant::test {
namespace {

using Items = std::vector<std::string>;

std::string refusal(const std::string& yaml) {
  return message_of<UsageError>([&] { Config::from_text(yaml, "a.yaml"); });
}

Config overridden(const Items& arguments) {
  Config config = Config::from_text("train:\n  seed: 1\n", "a.yaml");
  config.apply_overrides(arguments);
  return config;
}

std::string listing(const std::string& yaml) {
  std::string text;
  const Config config = Config::from_text(yaml, "a.yaml");
  for (const ConfigEntry& entry : config.entries()) {
    text += entry.origin + " " + entry.key + (entry.is_list ? " list" : "");
    for (const std::string& item : entry.items) text += " <" + item + ">";
    text += "\n";
  }
  return text;
}

TEST(Config, FlattensNestedAndDottedKeys) {
  EXPECT_EQ(listing("recipe: x\nmodel:\n  sizes: [1, 2]\n  deep:\n    name: 'a b'\ntrain.seed: 3\ndata:\n"),
            "a.yaml:1 recipe <x>\na.yaml:3 model.sizes list <1> <2>\na.yaml:5 model.deep.name <a b>\n"
            "a.yaml:6 train.seed <3>\na.yaml:7 data\n");
}

TEST(Config, ReadsEditorMarksLikeTheCleanFile) {
  EXPECT_EQ(listing("\xEF\xBB\xBF"
                    "a: 1  \r\n\t\r\nb: \r\n\t# note\r\n  c: x\t\r\n"),
            listing("a: 1\n\nb:\n\n  c: x\n"));
}

TEST(Config, NamesBothLinesOfARepeatedKey) {
  EXPECT_EQ(refusal("a: 1\nb: 2\na: 3\n"), "a.yaml:3: a is given twice, first at a.yaml:1; remove one");
  EXPECT_CONTAINS(refusal("s:\n  a: 1\ns.a: 2\n"), "a.yaml:3: s.a is given twice, first at a.yaml:2");
  EXPECT_CONTAINS(refusal("s:\n  a: 1\ns:\n  a: 2\n"), "a.yaml:4: s.a is given twice, first at a.yaml:2");
  EXPECT_EQ(listing("s:\n  a: 1\ns:\n  b: 2\n"), "a.yaml:2 s.a <1>\na.yaml:4 s.b <2>\n");
}

TEST(Config, RefusesWhatIsNotOneMapOfSettings) {
  const std::pair<std::string, std::string> cases[] = {{"", "a.yaml: it is empty"},
                                                       {"# only a note\n", "a.yaml: it is empty"},
                                                       {"- a\n- b\n", "a.yaml:1: the top level is not a map"},
                                                       {"words\n", "a.yaml:1: the top level is not a map"},
                                                       {"a: 1\n---\nb: 2\n", "a.yaml:2: a second document"},
                                                       {",", "a.yaml:1: "},
                                                       {"a: 1\nb:\n  - c: 1\n", "a.yaml:2: an item of b is a map"},
                                                       {"a:\n\tb: 1\n", "a.yaml:2: the line is indented with a tab"},
                                                       {"a: 1\nb: c: d\n", "a.yaml:2: not valid YAML"},
                                                       {"a: \"open\nb: 2\n", "a.yaml:2: not valid YAML"},
                                                       {"a: !include b.yaml\n", "a.yaml:1: tags are not supported"},
                                                       {"[a]: 1\n", "a.yaml:1: a key must be a word"},
                                                       {std::string("a\0:\0", 4), "a.yaml:1: this is not UTF-8 text"},
                                                       {std::string(300'000, 'a'), "larger than 256 KiB"}};
  for (const auto& [yaml, expected] : cases) EXPECT_CONTAINS(refusal(yaml), expected);
}

TEST(Config, NamesAMissingFileOrAFolder) {
  const TemporaryFolder folder;
  EXPECT_CONTAINS(message_of<UsageError>([&] { Config::from_file(folder / "no.yaml"); }), "no.yaml: No such file");
  EXPECT_CONTAINS(message_of<UsageError>([&] { Config::from_file(folder.path()); }), "Is a directory");
}

TEST(Config, FollowsAliasesWithinABudget) {
  EXPECT_EQ(listing("a: &size 4\nb: *size\n"), "a.yaml:1 a <4>\na.yaml:2 b <4>\n");

  std::string doubling = "k0: &k0 {a: 1}\n";
  for (int level = 1; level < 60; ++level)
    doubling += fmt::format("k{0}: &k{0} {{a: *k{1}, b: *k{1}}}\n", level, level - 1);
  EXPECT_CONTAINS(refusal(doubling), "counting aliases");

  std::string repeating = "a: &long " + std::string(100'000, 'x') + "\nb: [*long";
  for (int copy = 0; copy < 1000; ++copy) repeating += ", *long";
  EXPECT_CONTAINS(refusal(repeating + "]"), "counting aliases");
}

TEST(Config, MergesMapsWithOwnKeysAndEarlierMapsFirst) {
  EXPECT_EQ(listing("a: &a {x: 1, y: 2}\nb: &b {y: 3, z: 4}\nc:\n  <<: [*a, *b]\n  x: 5\n"),
            "a.yaml:1 a.x <1>\na.yaml:1 a.y <2>\na.yaml:2 b.y <3>\na.yaml:2 b.z <4>\n"
            "a.yaml:5 c.x <5>\na.yaml:1 c.y <2>\na.yaml:2 c.z <4>\n");
  EXPECT_EQ(listing("<<: {s: {x: 1, y: 2}, t: {x: 3, y: 4}}\ns: {x: 5}\nt.x: 6\n"),
            "a.yaml:2 s.x <5>\na.yaml:3 t.x <6>\na.yaml:1 t.y <4>\n");
  EXPECT_CONTAINS(refusal("a: &a 1\nb:\n  <<: *a\n"), "a.yaml:3: the value of << must be a map");
  EXPECT_CONTAINS(refusal("a: &loop\n  <<: *loop\n"), "levels deep");
}

TEST(Config, AllowsAnUnknownSectionOnlyIfItDefinesAUsedAnchor) {
  Index seed = 0;
  Schema schema;
  schema.add("train.seed", seed, "");
  const auto read_yaml = [&](const std::string& yaml) { schema.read(Config::from_text(yaml, "a.yaml")); };
  read_yaml("defaults: &defaults\n  seed: 7\ntrain:\n  <<: *defaults\n");
  EXPECT_EQ(seed, 7);
  for (const char* yaml : {"defaults: &unused {seed: 7}", "defaults: &a {sed: 7}\ntrain: {<<: *a}",
                           "defaults: &a {seed: 7}\ntrian: *a", "train: {sed: &a 7, seed: *a}"})
    EXPECT_CONTAINS(message_of<UsageError>([&] { read_yaml(yaml); }), "unknown key");
}

TEST(Config, IgnoresEmptyDocuments) {
  for (const char* yaml : {"a: 1\n---\n", "a: 1\n...\n", "a: 1\n---\n# note\n---"})
    EXPECT_EQ(listing(yaml), "a.yaml:1 a <1>\n");
  EXPECT_EQ(listing("---\n# note\n---\na: 1\n---\n"), "a.yaml:4 a <1>\n");
}

TEST(Config, ReadsTextPastedWithACodeFenceAndNoBreakSpaces) {
  EXPECT_EQ(listing("```yaml\na:\u00A0\n\u00A0\u00A0b:\u00A0x\u00A0y\n```\n"), "a.yaml:3 a.b <x\u00A0y>\n");
}

TEST(Config, ReadsUtf16) {
  EXPECT_EQ(listing({"\xFF\xFE"
                     "a\0:\0 \0\xE9\0",
                     10}),
            "a.yaml:1 a <é>\n");
}

TEST(Config, RefusesDeepNestingAndCycles) {
  EXPECT_CONTAINS(refusal("a: " + std::string(50'000, '[') + std::string(50'000, ']')), "levels deep");
  EXPECT_CONTAINS(refusal("a: &loop\n  b: *loop\n"), "levels deep");
}

TEST(Config, TakesOverridesLiterally) {
  const Config config = overridden({"train.seed=2", "path=my data/#1: a=b", "list=[a, 'b, c']", "none=[]", "empty="});
  EXPECT_EQ(config.entries().size(), 5);
  EXPECT_EQ(config.find("train.seed")->items, Items{"2"});
  EXPECT_EQ(config.find("train.seed")->origin, "the command line");
  EXPECT_EQ(config.find("path")->items, Items{"my data/#1: a=b"});
  EXPECT_EQ(config.find("list")->items, (Items{"a", "b, c"}));
  EXPECT_TRUE(config.find("none")->is_list);
  EXPECT_EQ(config.find("empty")->items, Items{});
  EXPECT_EQ(config.find("other"), nullptr);
}

TEST(Config, RefusesMalformedOverrides) {
  EXPECT_CONTAINS(message_of<UsageError>([] { overridden({"seed"}); }), "'seed' is not a setting; write KEY=VALUE");
  EXPECT_CONTAINS(message_of<UsageError>([] { overridden({"=1"}); }), "write KEY=VALUE");
  EXPECT_CONTAINS(message_of<UsageError>([] { overridden({"a=1", "a=2"}); }), "a is given twice");
  EXPECT_CONTAINS(message_of<UsageError>([] { overridden({"a=[[1], 2]"}); }),
                  "a: [[1], 2] is not a list of plain values");
}

TEST(Config, ResolvesPathsWhereTheyWereWritten) {
  const TemporaryFolder folder;
  Config config = Config::from_file(write_bytes(folder / "configs/a.yaml", "near: ../corpus/\nwhole: /x/y\nnone:\n"));
  config.apply_overrides({"typed=corpus", "home=~/corpus"});
  EXPECT_EQ(config.find("near")->path(), fs::canonical(folder.path()) / "corpus");
  EXPECT_EQ(config.find("whole")->path(), "/x/y");
  EXPECT_EQ(config.find("none")->path(), "");
  EXPECT_EQ(config.find("typed")->path(), fs::current_path() / "corpus");
  setenv("HOME", "/home/someone", 0);
  EXPECT_EQ(config.find("home")->path(), fs::path(std::getenv("HOME")) / "corpus");
}

}  // namespace
}  // namespace sonant::test
