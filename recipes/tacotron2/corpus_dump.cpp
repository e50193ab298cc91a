#include "tacotron2/corpus_dump.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "core/threads.h"
#include "core/wording.h"
#include "io/npy.h"
#include "tacotron2/corpus_dump_arrays.h"
#include "tacotron2/corpus_dump_item.h"

namespace sonant::tacotron2 {
namespace {

Finding other_settings(const fs::path& root, const SettingMismatch& mismatch, const std::string& evidence) {
  return {.file = root,
          .problem = "the dump was made with other settings",
          .found = fmt::format("{}={}{}", mismatch.key, mismatch.found, evidence),
          .expected = fmt::format("{}={}", mismatch.key, mismatch.expected),
          .fix = fmt::format("give {}={} and the other audio settings that made the dump, or train from its recordings",
                             mismatch.key, mismatch.found)};
}

// A fine-tuned model's table may have grown, which leaves the dump's ids their meaning.
bool adopt_table(const std::vector<std::string>& symbols, const Corpus::Context& context, Vocabulary& vocabulary,
                 Findings& findings) {
  if (vocabulary.is_new) vocabulary.frontend = TextFrontend::with_symbols(context.text, symbols);
  const std::vector<std::string>& known = vocabulary.frontend.symbols();
  const auto [of_dump, of_model] = std::ranges::mismatch(symbols, known);
  if (of_dump == symbols.end()) return true;
  const auto describe = [id = of_dump - symbols.begin()](const std::vector<std::string>& table) {
    return fmt::format("{}, with {} as id {}", counted(std::ssize(table), "symbol"),
                       id < std::ssize(table) ? '"' + table[id] + '"' : "none", id);
  };
  findings.fatal({.file = context.data.root,
                  .problem = "the dump's symbols are not the model's",
                  .found = describe(symbols),
                  .expected = describe(known),
                  .fix = "use the dump that the model was trained on, or the recordings and their text"});
  return false;
}

class Dump : public MelSource {
 public:
  Dump(const Corpus::Context& context, Index symbols, std::optional<ColumnStatistics> statistics, CacheUse use)
      : root_(context.data.root),
        mel_(context.mel),
        limits_(limits_of(context)),
        symbols_(symbols),
        statistics_(std::move(statistics)),
        arrays_(context.data.cache_folder(), statistics_, use) {}

  std::vector<std::optional<Item>> load(std::vector<Utterance> utterances, Findings& findings) override {
    const std::vector<Recording> mels = arrays_.mels(utterances), waveforms = arrays_.waveforms(utterances);
    std::vector<std::optional<DumpFault>> faults(utterances.size());
    parallel_items(std::ssize(utterances), [&](Index place) {
      faults[place] = read_dump_item(utterances[place], mels[place], waveforms[place], mel_, symbols_);
    });
    const std::string common_key = report_common_mismatch(faults, findings);

    std::vector<std::optional<Item>> items(utterances.size());
    for (std::size_t place = 0; place < items.size(); ++place) {
      if (const std::optional<DumpFault>& fault = faults[place]) {
        if (!fault->mismatch || fault->mismatch->key != common_key) findings.error(fault->finding);
        continue;
      }
      const Index frames = mels[place].feature_count / mel_.n_mels, samples = frames * mel_.hop;
      if (!check_length(samples, utterances[place].finding(), limits_, findings)) continue;
      items[place] = Item{.utterance = std::move(utterances[place]),
                          .frames = frames,
                          .mel = mels[place].features,
                          .samples = samples,
                          .content = mels[place].content};
    }
    return items;
  }

  std::vector<float> waveform_of(const Item& item) const override {
    const fs::path& path = item.utterance.dump->wave;
    return path.empty() ? std::vector<float>() : NpyFile(path).floats();
  }

  std::optional<ColumnStatistics> stored_statistics() const override { return statistics_; }

 private:
  // Returns the key of the setting that most items disagree with in the same way, if there is one.
  std::string report_common_mismatch(const std::vector<std::optional<DumpFault>>& faults, Findings& findings) const {
    std::map<SettingMismatch, Index> counts;
    for (const std::optional<DumpFault>& fault : faults)
      if (fault && fault->mismatch) ++counts[*fault->mismatch];
    for (const auto& [mismatch, count] : counts) {
      if (2 * count <= std::ssize(faults)) continue;
      findings.fatal(other_settings(
          root_, mismatch,
          fmt::format(", by the arrays of {} of {}", with_commas(count), counted(std::ssize(faults), "utterance"))));
      return mismatch.key;
    }
    return "";
  }

  fs::path root_;
  MelDefinition mel_;
  AudioLimits limits_;
  Index symbols_;
  std::optional<ColumnStatistics> statistics_;
  DumpArrays arrays_;
};

}  // namespace

std::unique_ptr<MelSource> open_dump(const DumpDescription& dump, const Corpus::Context& context,
                                     Vocabulary& vocabulary, CacheUse use, Findings& findings) {
  if (dump.symbols.empty()) return nullptr;  // the reader has reported the mapper
  bool fits = adopt_table(dump.symbols, context, vocabulary, findings);
  const auto refuse = [&](const SettingMismatch& mismatch, const std::string& evidence) {
    findings.fatal(other_settings(context.data.root, mismatch, evidence));
    fits = false;
  };
  if (context.mel.preset != MelPreset::tensorflowtts)
    refuse({"audio.preset", name_of(MelPreset::tensorflowtts), name_of(context.mel.preset)}, ", as in every dump");

  std::optional<ColumnStatistics> statistics;
  if (!dump.stats.empty()) {
    statistics = read_dump_statistics(dump.stats, findings);
    if (!statistics) return nullptr;
    if (const Index bands = std::ssize(statistics->mean); bands != context.mel.n_mels)
      refuse({"audio.n_mels", std::to_string(bands), std::to_string(context.mel.n_mels)}, ", by stats.npy");
  }
  return fits ? std::make_unique<Dump>(context, std::ssize(dump.symbols), std::move(statistics), use) : nullptr;
}

}  // namespace sonant::tacotron2
