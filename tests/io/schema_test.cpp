#include "io/schema.h"

#include <limits>

#include "message_of.h"

namespace sonant::test {
namespace {

enum class Precision { fp32 = 4, bf16 = 2 };

struct Settings {
  std::string name = "demo";
  Index batch_size = 8, seed = 0, hop = 256, window = 512;
  double rate = 0.001, gain = 1;
  bool shuffle = true;
  Precision precision = Precision::bf16;
  fs::path root;
  std::vector<std::string> splits;
  std::vector<Index> sizes = {1, 2};
  Schema schema;

  Settings() {
    schema.add("name", name, "A | B");
    schema.add("train.batch_size", batch_size, "Items in a step.").at_least(1).at_most(64);
    schema.add("data.root", root, "");
    schema.add("train.seed", seed, "");
    schema.add("train.adam.rate", rate, "").above(0).below(1);
    schema.add("train.precision", precision, {{"fp32", Precision::fp32}, {"bf16", Precision::bf16}}, "");
    schema.add("data.shuffle", shuffle, "");
    schema.add("data.splits", splits, "");
    schema.add("model.sizes", sizes, "").at_least(1).fixed();
    schema.add("audio.hop", hop, "");
    schema.add("audio.window", window, "");
    schema.add("audio.gain", gain, "");
    schema.add_rule({"audio.hop", "audio.window"}, [this] { return hop > window ? "the hop exceeds the window" : ""; });
  }

  Settings& read(const std::string& yaml, const std::vector<std::string>& overrides = {}) {
    Config config = Config::from_text(yaml, "a.yaml");
    config.apply_overrides(overrides);
    schema.read(config);
    return *this;
  }
};

std::string refusal(const std::string& yaml, const std::vector<std::string>& overrides = {}) {
  return message_of<UsageError>([&] { Settings().read(yaml, overrides); });
}

TEST(Schema, ReadsEachTypeAndKeepsDefaults) {
  Settings settings;
  settings.read("train: {precision: fp32, adam.rate: 2.5e-4}\ndata: {shuffle: OFF, root: x, splits: dev}\nmodel:\n",
                {"name=", "model.sizes=[3, 4]"});
  EXPECT_EQ(settings.precision, Precision::fp32);
  EXPECT_EQ(settings.rate, 2.5e-4);
  EXPECT_FALSE(settings.shuffle);
  EXPECT_EQ(settings.root, fs::current_path() / "x");
  EXPECT_EQ(settings.splits, std::vector<std::string>{"dev"});
  EXPECT_EQ(settings.name, "");
  EXPECT_EQ(settings.sizes, (std::vector<Index>{3, 4}));
  EXPECT_EQ(settings.batch_size, 8);
}

TEST(Schema, ReadsIntegersInTheirUsualSpellings) {
  for (const std::string text : {"100000", "1e5", "100_000", "+100000", "100000.0"}) {
    EXPECT_EQ(Settings().read("train.seed: " + text).seed, 100'000) << text;
  }
  EXPECT_EQ(Settings().read("train.seed: 9223372036854775807").seed, std::numeric_limits<Index>::max());
}

TEST(Schema, RefusesWhatIsNotANumber) {
  for (const std::string text : {"eight", "8.5", "9223372036854775808", "1e30", "nan", "inf", "_1", "8k", "+-1"}) {
    EXPECT_EQ(refusal("train.seed: " + text), "a.yaml:1: train.seed must be a whole number, but is '" + text + "'");
  }
  for (const std::string text : {"nan", "-inf", ".inf", "1e999", "0,5"}) {
    EXPECT_EQ(refusal("audio.gain: " + text), "a.yaml:1: audio.gain must be a number, but is '" + text + "'");
  }
}

TEST(Schema, StatesTheRuleAndTheValue) {
  EXPECT_EQ(refusal("train.batch_size: 0"),
            "a.yaml:1: train.batch_size must be a whole number (at least 1 and at most 64), but is '0'");
  EXPECT_CONTAINS(refusal("train.adam.rate: 0"), "(above 0 and below 1), but is '0'");
  EXPECT_CONTAINS(refusal("train.adam.rate: 1"), "but is '1'");
  EXPECT_CONTAINS(refusal("train.precision: half"), "must be one of fp32, bf16, but is 'half'");
  EXPECT_CONTAINS(refusal("data.shuffle: 2"), "must be true or false");
  EXPECT_CONTAINS(refusal("model.sizes: [1, 0]"), "(at least 1), but is the list [1, 0]");
  EXPECT_CONTAINS(refusal("data.root: [a]"), "must be a path, but is the list [a]");
  EXPECT_CONTAINS(refusal("train.seed:"), "but is empty");
  EXPECT_CONTAINS(refusal("name: x", {"data.root=caf\xE9"}), "data.root is not valid UTF-8");
  EXPECT_EQ(Settings().read("train.batch_size: 64").batch_size, 64);
}

TEST(Schema, NamesTheNearestKey) {
  EXPECT_EQ(refusal("train:\n  bacth_size: 8"),
            "a.yaml:2: unknown key train.bacth_size; the nearest key is train.batch_size");
  EXPECT_CONTAINS(refusal("bacth_size: 8"), "is train.batch_size");
  EXPECT_CONTAINS(refusal("data.hop: 8"), "is audio.hop");
  EXPECT_CONTAINS(refusal("trian:\n  seed: 8"), "is train.seed");
  EXPECT_CONTAINS(refusal("data: corpus"),
                  "data is a section and takes no value; set one of its keys, such as data.root");
}

TEST(Schema, ListsEveryFaultOnItsOwnLineAndHoldsBackRules) {
  EXPECT_EQ(refusal("train.seed: \"a\\nb\"\naudio.hop: 999\n", {"nam=x"}),
            "a.yaml:1: train.seed must be a whole number, but is 'a\\nb'\n"
            "the command line: unknown key nam; the nearest key is name");
}

TEST(Schema, PlacesABrokenRuleOnTheCommandLineFirst) {
  EXPECT_EQ(refusal("name: x\naudio.window: 100"), "a.yaml:2: the hop exceeds the window");
  EXPECT_EQ(refusal("audio.hop: 200", {"audio.window=100"}), "the command line: the hop exceeds the window");
}

TEST(Schema, WritesSectionsInDeclarationOrder) {
  EXPECT_EQ(Settings().schema.to_yaml(),
            "name: demo\ntrain:\n  batch_size: 8\n  seed: 0\n  adam:\n    rate: 0.001\n  precision: bf16\n"
            "data:\n  root: \"\"\n  shuffle: true\n  splits: []\nmodel:\n  sizes: [1, 2]\n"
            "audio:\n  hop: 256\n  window: 512\n  gain: 1\n");
}

TEST(Schema, ReadsBackWhatItWrote) {
  for (const char* text :
       {"", "null", "~", "no", "1e5", " a ", "a: #b", "[a]", "\"'\\", "a\r\n\t\x01\x7f", "语音\u00a0é"}) {
    Settings written;
    written.name = text;
    written.splits = {text, "a,b"};
    written.root = "/语音/my corpus #1";
    written.rate = 0.1 + 0.2;
    written.gain = -1.2345678901234567e-300;
    written.seed = std::numeric_limits<Index>::min();
    Settings again;
    again.read(written.schema.to_yaml());
    EXPECT_EQ(std::tie(again.name, again.splits, again.root, again.rate, again.gain, again.seed),
              std::tie(written.name, written.splits, written.root, written.rate, written.gain, written.seed));
  }
}

TEST(Schema, DocumentsDefaultsRatherThanPresentValues) {
  const std::string table = Settings().read("train.batch_size: 2").schema.to_markdown();
  EXPECT_CONTAINS(table,
                  "| `train.batch_size` | `8` | a whole number (at least 1 and at most 64) | Items in a step. |\n");
  EXPECT_CONTAINS(table, "| A \\| B |");
  EXPECT_CONTAINS(table, "(at least 1); fixed once trained");
}

TEST(Schema, RefusesAKeyDeclaredTwice) {
  Settings settings;
  EXPECT_CONTAINS(message_of<Error>([&] { settings.schema.add("name", settings.seed, ""); }), "declared twice");
}

}  // namespace
}  // namespace sonant::test
