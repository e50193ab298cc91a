#include "data/transcribed_corpus.h"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>
#include <unordered_map>
#include <unordered_set>

#include "core/log.h"
#include "core/wording.h"
#include "data/corpus_layout.h"
#include "data/sampler.h"
#include "data/split_source.h"
#include "data/unread_input.h"
#include "text/unicode_properties.h"

namespace sonant {
namespace {

constexpr const char* split_names[] = {"training", "validation", "test"};

UtteranceList read_split(const SplitSource& source) {
  switch (source.settings.format) {
    case CorpusFormat::baker:
      return read_baker_split(source);
    case CorpusFormat::kaldi:
      return read_kaldi_split(source);
    case CorpusFormat::dump:
      return read_dump_split(source);
    case CorpusFormat::audio:
      return read_audio_folder(source);
    default:
      return read_delimited_split(source);
  }
}

// Every split is listed even if one is wanted, because ids depend on them all.
class CorpusReader {
 public:
  CorpusReader(fs::path root, const CorpusSettings& settings, const CorpusRequest& request, Findings& findings)
      : root_(std::move(root)),
        settings_(with_known_format(settings, root_)),
        request_(request),
        findings_(findings),
        paths_(locate_splits(root_, settings_, request, findings)) {}

  TranscribedCorpus read() {
    TranscribedCorpus corpus;
    if (std::ranges::all_of(paths_, &fs::path::empty)) return corpus;
    warn_of_unread_splits(root_, paths_, request_.wanted, get_split_marker(settings_.format), findings_);
    // To be scored, the training list may be named as another split.
    if (const fs::path& sole = paths_[sole_split(request_.wanted, paths_)]; !is_wanted(0) && sole == paths_[0])
      paths_[0].clear();
    for (std::size_t split = 0; split < paths_.size(); ++split)
      if (!paths_[split].empty()) listings_[split] = read_split(source_of(split));
    if (settings_.format == CorpusFormat::audio) leave_inner_splits_out();
    if (settings_.format == CorpusFormat::ljspeech || settings_.format == CorpusFormat::filelist ||
        settings_.format == CorpusFormat::audio)
      tell_namesakes_apart();
    reject_repeated_ids();
    if (request_.wanted == WantedSplits::all && !findings_.has_fatal()) {
      warn_of_similar_speakers();
      const bool lists_recordings = settings_.format == CorpusFormat::ljspeech ||
                                    settings_.format == CorpusFormat::filelist ||
                                    settings_.format == CorpusFormat::baker;
      if (lists_recordings) log_unlisted_recordings(listings_, source_of(0));
    }
    corpus.is_valid_held_out = paths_[1].empty() && !paths_[0].empty() && request_.valid_share > 0 && is_wanted(1);
    if (corpus.is_valid_held_out) hold_out();

    const std::array splits{&corpus.train, &corpus.valid, &corpus.test};
    for (std::size_t split = 0; split < splits.size(); ++split) {
      if (is_wanted(split)) corpus.listed_count += std::ssize(listings_[split]);
      for (Utterance& utterance : usable_rows(split)) splits[split]->push_back(std::move(utterance));
    }
    if (settings_.format == CorpusFormat::dump) describe_dump(root_, corpus, findings_);
    const bool is_explained = findings_.has_fatal();
    for (std::size_t split = 0; split < splits.size(); ++split) {
      const bool is_held_out = split == 1 && corpus.is_valid_held_out;
      if (is_wanted(split) && (is_held_out || !paths_[split].empty()))
        report_size(split, is_held_out, std::ssize(*splits[split]), is_explained);
    }
    return corpus;
  }

 private:
  bool is_wanted(std::size_t split) const {
    return request_.wanted == WantedSplits::all || split == sole_split(request_.wanted, paths_);
  }

  SplitSource source_of(std::size_t split) {
    return {root_,
            paths_[split],
            settings_,
            is_wanted(split) ? findings_ : unwanted_findings_[split],
            &has_speaker_column_,
            request_.legacy_audio};
  }

  // A folder of audio is searched at any depth, and may hold the other splits.
  void leave_inner_splits_out() {
    std::unordered_set<std::string> scored;
    for (std::size_t split = 1; split < listings_.size(); ++split) {
      for (const Utterance& utterance : listings_[split]) scored.insert(utterance.file);
    }
    std::erase_if(listings_[0], [&](const Utterance& utterance) { return scored.contains(utterance.file); });
  }

  // Recordings of one name in different folders, such as anna/1.wav and ben/1.wav, get ids such as anna-1 and ben-1.
  void tell_namesakes_apart() {
    std::unordered_map<std::string_view, const fs::path*> first_audio;
    std::unordered_set<std::string> shared_ids;
    for (const UtteranceList& listing : listings_) {
      for (const Utterance& utterance : listing) {
        if (utterance.audio.empty()) continue;
        const auto [first, is_new] = first_audio.try_emplace(utterance.id, &utterance.audio);
        if (!is_new && first->second->parent_path() != utterance.audio.parent_path()) shared_ids.insert(utterance.id);
      }
    }
    for (std::size_t split = 0; split < listings_.size(); ++split) {
      const SplitSource source = source_of(split);
      for (ListedUtterance& utterance : listings_[split]) {
        if (!shared_ids.contains(utterance.id)) continue;
        std::string folders = fs::path(source.name_of(utterance.audio)).relative_path().parent_path();
        std::ranges::replace(folders, '/', '-');
        if (!folders.empty()) utterance.id = folders + '-' + utterance.id;
        if (!utterance.fault) source.expect_safe_id(utterance);
      }
    }
  }

  void reject_repeated_ids() {
    struct Use {
      std::size_t split;
      Index line;
    };
    std::unordered_map<std::string_view, Use> first_uses;
    for (std::size_t split = 0; split < listings_.size(); ++split) {
      for (ListedUtterance& utterance : listings_[split]) {
        if (utterance.fault) continue;
        const auto [place, is_new] = first_uses.try_emplace(utterance.id, Use{split, utterance.line});
        if (is_new) continue;
        const Use& first = place->second;
        const std::string line = first.line > 0 ? fmt::format(" on line {}", first.line) : "";
        source_of(split).reject(
            utterance, first.split == split
                           ? utterance.finding("the id is used twice", "also" + line,
                                               "give each row an id of its own, or remove one")
                           : utterance.finding("the id is in two splits",
                                               fmt::format("also in the {} split{}", split_names[first.split], line),
                                               "keep it in one, or scores will flatter the model"));
      }
    }
  }

  // "Ann", "ann" and "ann." would be trained as three voices.
  void warn_of_similar_speakers() {
    std::unordered_set<std::string_view> names;
    std::unordered_map<std::string, std::string_view> names_by_folded_name;
    for (const Utterance& utterance : listings_ | std::views::join) {
      if (utterance.speaker.empty() || !names.insert(utterance.speaker).second) continue;
      std::string folded = fold_case_and_width(utterance.speaker);
      if (folded.ends_with('.')) folded.pop_back();
      const auto [first, is_new] = names_by_folded_name.try_emplace(std::move(folded), utterance.speaker);
      if (is_new) continue;
      findings_.warning(utterance.finding("two speakers' names differ only in letter case, width or a period",
                                          fmt::format(R"("{}" and "{}")", utterance.speaker, first->second),
                                          "if they are one speaker, write the name the same way in every row"));
    }
  }

  void hold_out() {
    listings_[1] = take_held_out<ListedUtterance>(listings_[0], &Utterance::id, request_.seed, request_.valid_share);
    if (is_wanted(0)) return;
    // Of training's faults, only those that reach the held-out rows count.
    if (unwanted_findings_[0].has_fatal()) {
      for (const Finding& error : unwanted_findings_[0].errors()) findings_.fatal(error);
      return;
    }
    for (const ListedUtterance& utterance : listings_[1])
      if (utterance.fault) findings_.error(*utterance.fault);
  }

  UtteranceList& usable_rows(std::size_t split) {
    std::erase_if(listings_[split], [&](const ListedUtterance& row) { return row.fault || !is_wanted(split); });
    return listings_[split];
  }

  void report_size(std::size_t split, bool is_held_out, Index size, bool is_explained) {
    const std::string name = source_of(split).name_of(paths_[is_held_out ? 0 : split]);
    if (size > 0) {
      log_info(fmt::format("{}: {} {}for the {} split", name, counted(size, "utterance"),
                           is_held_out ? "held out " : "", split_names[split]));
    } else if (!is_explained) {
      findings_.fatal(empty_split(name, is_held_out));
    }
  }

  fs::path root_;
  CorpusSettings settings_;
  const CorpusRequest& request_;
  Findings& findings_;
  std::array<fs::path, 3> paths_;
  std::array<UtteranceList, 3> listings_;
  std::array<Findings, 3> unwanted_findings_;
  std::optional<bool> has_speaker_column_;
};

}  // namespace

Finding Utterance::finding(std::string problem, std::string found, std::string fix) const {
  return {.file = file,
          .line = line,
          .id = id,
          .problem = std::move(problem),
          .found = std::move(found),
          .fix = std::move(fix)};
}

std::string Utterance::source_name(const fs::path& root) const {
  const fs::path& path = dump ? dump->mel() : audio;
  const fs::path relative = path.lexically_relative(root);
  std::string name = relative.empty() || *relative.begin() == ".." ? path : relative;
  if (archive_offset) name += fmt::format(":{}", *archive_offset);
  return start ? fmt::format("{} from {:g} s", name, *start) : name;
}

std::string amount_text(Index utterances, double seconds) {
  if (utterances == 0) return "none";
  return fmt::format("{}, {:.2f} hours ({})", counted(utterances, "utterance"), seconds / 3600, duration_text(seconds));
}

Finding empty_split(const std::string& file, bool is_held_out) {
  if (!is_held_out) {
    return {.file = file,
            .problem = "the split has no usable utterance",
            .fix = "list some in it, and mend any other findings that name it"};
  }
  return {.file = file,
          .problem = "no usable utterance is held out for validation",
          .fix = "add utterances, raise data.valid_share, or name a split with data.valid"};
}

TranscribedCorpus read_transcribed_corpus(const fs::path& root, const CorpusSettings& settings, Findings& findings,
                                          const CorpusRequest& request) {
  const auto report = [&](const std::exception& error) {
    findings.fatal({.file = root,
                    .problem = "part of the corpus cannot be read",
                    .found = error.what(),
                    .fix = "check its path and its permissions"});
  };
  try {
    return CorpusReader(root.empty() ? root : (root / "").lexically_normal().parent_path(), settings, request, findings)
        .read();
  } catch (const fs::filesystem_error& error) {
    report(error);
  } catch (const Error& error) {
    report(error);
  }
  return {};
}

}  // namespace sonant
