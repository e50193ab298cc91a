#include "tacotron2/aligning.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <set>

#include "core/log.h"
#include "core/quoting.h"
#include "core/threads.h"
#include "core/wording.h"
#include "data/aligned_sources.h"
#include "data/output_files.h"
#include "data/output_guard.h"
#include "data/output_lock.h"
#include "data/provenance.h"
#include "io/npy.h"
#include "tacotron2/recipe.h"
#include "train/setup.h"

namespace sonant::tacotron2 {
namespace {

constexpr std::size_t items_at_once = 512, worst_shown = 10;
constexpr const char *durations_suffix = "-durations.npy", *waveform_suffix = ".wav";
constexpr std::array item_suffixes{durations_suffix, waveform_suffix, aligned_mel_suffix};

struct SplitOutput {
  std::span<const Item> items;
  fs::path directory;
};

struct Quality {
  const Item* item = nullptr;
  double focus = 0;
  Index skipped = 0, repeated = 0;

  double badness() const {
    return 1 - focus + static_cast<double>(skipped + repeated) / static_cast<double>(item->utterance.tokens.size());
  }
};

Quality write_item(const Tacotron2& tacotron, const Item& item, const Speech& speech, const fs::path& folder) {
  const Settings& settings = tacotron.settings();
  const std::string& id = item.utterance.id;
  const Alignment alignment = speech.alignment(settings.network.reduction);
  write_npy(folder / (id + durations_suffix), alignment.durations(speech.frames), {speech.tokens});
  write_npy(folder / (id + aligned_mel_suffix), speech.mel, {speech.frames, settings.mel.n_mels});
  if (const std::vector<float> waveform = tacotron.corpus().waveform_of(item); !waveform.empty()) {
    WavWriter writer(folder / (id + waveform_suffix), {settings.mel.sample_rate, 1, SampleDepth::float32});
    writer.write(waveform);
    writer.commit();
  }
  return {&item, alignment.focus(), alignment.skipped_tokens(), alignment.repeated_tokens()};
}

const fs::path& get_source_path(const Utterance& utterance) {
  return utterance.dump ? utterance.dump->mel() : utterance.audio;
}

// Among the corpus's own files, the outputs could replace a recording or a dump's durations, or be mistaken for them.
void check_apart_from_corpus(std::span<const SplitOutput> splits, const std::vector<fs::path>& inputs,
                             const fs::path& root) {
  std::set<fs::path> input_directories;
  for (const fs::path& input : inputs) input_directories.insert(input.parent_path());
  std::set<fs::path> corpus_directories{resolve_path(root)};
  for (const fs::path& directory : input_directories) corpus_directories.insert(resolve_path(directory));
  for (const fs::path& input : inputs) {
    if (fs::is_symlink(input)) corpus_directories.insert(resolve_path(input).parent_path());
  }
  for (const SplitOutput& split : splits) {
    if (!corpus_directories.contains(resolve_path(split.directory))) continue;
    throw UsageError(fmt::format(
        "{} is a directory of the corpus, where these files could pass for its recordings; give another --out",
        split.directory.string()));
  }
}

std::vector<PlannedOutput> plan_outputs(std::span<const SplitOutput> splits) {
  std::vector<PlannedOutput> outputs;
  for (const auto& [items, directory] : splits) {
    if (items.empty()) continue;
    outputs.push_back({folder_definition_path(directory)});
    outputs.push_back({get_aligned_sources_path(directory)});
    for (const Item& item : items) {
      const OutputSource source{.path = get_source_path(item.utterance), .content = item.content};
      for (const char* suffix : item_suffixes) outputs.push_back({directory / (item.utterance.id + suffix), source});
    }
  }
  return outputs;
}

// Returns the files of items that are not in the directory's split, which a vocoder would read along with the new ones.
// They are a UsageError, unless `force` is set and Sonant wrote them.
std::vector<fs::path> find_stale_files(const SplitOutput& split, bool force) {
  if (!fs::exists(split.directory)) return {};
  std::set<std::string> ids;
  for (const Item& item : split.items) ids.insert(item.utterance.id);
  const ProvenanceRecord record(split.directory);
  std::vector<fs::path> stale_files;
  for (const fs::directory_entry& entry : fs::directory_iterator(split.directory)) {
    const std::string name = entry.path().filename();
    if (!name.ends_with(aligned_mel_suffix)) continue;
    const std::string id = name.substr(0, name.rfind(aligned_mel_suffix));
    if (ids.contains(id)) continue;
    for (const char* suffix : item_suffixes) {
      const fs::path path = split.directory / (id + suffix);
      if (!fs::exists(path)) continue;
      const bool is_removable = !record.find_current_entries(path).empty();
      if (!force || !is_removable) {
        throw UsageError(fmt::format(
            "{} holds {}, which is not of this corpus or not of this split; {}, or give another --out",
            split.directory.string(), name, is_removable ? "add --force to remove it" : "remove the directory"));
      }
      stale_files.push_back(path);
    }
  }
  return stale_files;
}

std::string table_of_worst(std::vector<Quality> qualities) {
  std::ranges::stable_sort(qualities, std::greater(), &Quality::badness);
  std::string text = "The worst-aligned items; check their transcripts.\nfocus  skipped  repeated  item\n";
  for (const Quality& quality : std::span(qualities).first(std::min(worst_shown, qualities.size()))) {
    const Utterance& utterance = quality.item->utterance;
    text += fmt::format("{:5.3f}  {:7}  {:8}  {} ({}{})  {}\n", quality.focus, quality.skipped, quality.repeated,
                        escape_control_characters(utterance.id), escape_control_characters(utterance.file),
                        utterance.line > 0 ? fmt::format(":{}", utterance.line) : "",
                        escape_control_characters(utterance.text));
  }
  return text;
}

}  // namespace

std::string align(Recipe& recipe, const fs::path& output_directory, bool force) {
  const auto& tacotron = recipe_as<Tacotron2>(recipe, "tacotron2");
  Findings findings;
  recipe.read_corpus(CacheUse::fill, findings);
  settle(findings, recipe.data.on_error);
  const Corpus& corpus = tacotron.corpus();
  const SplitOutput splits[] = {{corpus.train(), output_directory},
                                {corpus.items(Split::valid), output_directory / name_of(Split::valid)},
                                {corpus.items(Split::test), output_directory / name_of(Split::test)}};
  std::vector<fs::path> inputs;
  std::size_t item_count = 0;
  for (const SplitOutput& split : splits) {
    item_count += split.items.size();
    for (const Item& item : split.items) {
      inputs.push_back(get_source_path(item.utterance));
      if (item.utterance.dump && !item.utterance.dump->durations.empty())
        inputs.push_back(item.utterance.dump->durations);
    }
  }
  check_output_directory(output_directory);
  check_apart_from_corpus(splits, inputs, recipe.data.root);
  const OutputLock lock(output_directory);
  std::vector<fs::path> stale_files;
  for (const SplitOutput& split : splits) stale_files.append_range(find_stale_files(split, force));
  OutputGuard guard("align", inputs, force);
  guard.add_files(plan_outputs(splits));
  for (const fs::path& path : stale_files) fs::remove(path);

  std::vector<Quality> qualities;
  for (auto [items, directory] : splits) {
    if (items.empty()) continue;
    std::map<std::string, Hash> hash_by_id;
    for (const Item& item : items) hash_by_id[item.utterance.id] = item.content;
    write_aligned_sources(directory, hash_by_id);
    for (; !items.empty(); items = items.subspan(std::min(items_at_once, items.size()))) {
      show_status(fmt::format("aligned {} of {}", qualities.size(), item_count));
      std::vector<Speech> speeches(std::min(items_at_once, items.size()));
      const double loss = tacotron.voice().follow(
          items.first(speeches.size()), [&](Index place, Speech speech) { speeches[place] = std::move(speech); });
      if (!std::isfinite(loss)) throw Error("the model's output is not finite; align with an earlier checkpoint");
      const std::size_t done = qualities.size();
      qualities.resize(done + speeches.size());
      parallel_items(std::ssize(speeches), [&](Index place) {
        qualities[done + place] = write_item(tacotron, items[place], speeches[place], directory);
      });
    }
    write_file(folder_definition_path(directory), tacotron.settings().mel.to_yaml());
  }
  show_status("");
  log_info(fmt::format("wrote {} to {}: {} for training, {} in valid/ and {} in test/",
                       counted(std::ssize(qualities), "item"), output_directory.string(), splits[0].items.size(),
                       splits[1].items.size(), splits[2].items.size()));
  return table_of_worst(std::move(qualities));
}

}  // namespace sonant::tacotron2
