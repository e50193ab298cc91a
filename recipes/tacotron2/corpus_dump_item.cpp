#include "tacotron2/corpus_dump_item.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "core/wording.h"
#include "data/array_file.h"
#include "io/npy.h"

namespace sonant::tacotron2 {
namespace {

constexpr const char* align_again = "write the durations again with `sonant align`, or remove them";

// Each check throws a DumpFault.
class ItemChecker {
 public:
  explicit ItemChecker(const Utterance& utterance) : utterance_(utterance), files_(*utterance.dump) {}

  // Returns the frames.
  Index check_mel(const Recording& mel, const MelDefinition& definition) const {
    expect_readable(files_.mel(), mel);
    const std::optional<Finding> misfit = misfit_of_bands(mel.source_channels, definition);
    if (!misfit) return mel.samples / definition.n_mels;
    throw DumpFault{
        finding(files_.mel(), misfit->problem, misfit->found, misfit->expected),
        SettingMismatch{"audio.n_mels", std::to_string(mel.source_channels), std::to_string(definition.n_mels)}};
  }

  void check_waveform(const Recording& waveform, Index frames, const MelDefinition& mel) const {
    if (files_.wave.empty()) return;
    expect_readable(files_.wave, waveform);
    const std::optional<Finding> misfit = misfit_of_frames(frames, waveform.samples, mel);
    if (!misfit) return;
    DumpFault fault{finding(files_.mel(), misfit->problem, misfit->found, misfit->expected)};
    if (const Index hop = divide_up(waveform.samples, frames); hop != mel.hop)
      fault.mismatch = {"audio.hop", std::to_string(hop), std::to_string(mel.hop)};
    throw fault;
  }

  std::vector<Id> read_tokens(Index symbols) const {
    const std::vector<Index> ids = read_list(files_.ids);
    const auto stray = std::ranges::find_if(ids, [&](Index id) { return id < 0 || id >= symbols; });
    if (stray == ids.end()) return {ids.begin(), ids.end()};
    throw DumpFault{finding(files_.ids, "an id is outside the mapper's table",
                            fmt::format("{} at place {}", *stray, stray - ids.begin()),
                            fmt::format("0 to {}", symbols - 1))};
  }

  void check_durations(Index tokens, Index frames) const {
    if (files_.durations.empty()) return;
    const std::vector<Index> durations = read_list(files_.durations);
    const auto fail = [&](const char* problem, std::string found, std::string expected) {
      throw DumpFault{finding(files_.durations, problem, std::move(found), std::move(expected), align_again)};
    };
    if (std::ssize(durations) != tokens)
      fail("the durations do not match the tokens in number", counted(std::ssize(durations), "duration"),
           counted(tokens, "duration"));
    if (const Index shortest = std::ranges::min(durations); shortest < 0)
      fail("a duration is negative", with_commas(shortest), "0 or more");
    // As a double, the sum of absurd values cannot overflow.
    if (const double sum = std::accumulate(durations.begin(), durations.end(), 0.0); sum != static_cast<double>(frames))
      fail("the durations do not sum to the mel's frames", fmt::format("{:.0f}", sum), std::to_string(frames));
  }

 private:
  Finding finding(const fs::path& path, std::string problem, std::string found, std::string expected,
                  std::string fix = preprocess_again) const {
    Finding result = utterance_.finding(std::move(problem), std::move(found), std::move(fix));
    result.file = result.file / path.parent_path().filename() / path.filename();
    result.expected = std::move(expected);
    return result;
  }

  void expect_readable(const fs::path& path, const Recording& array) const {
    if (!array.problem.empty()) throw DumpFault{finding(path, array.problem, array.detail, "")};
  }

  std::vector<Index> read_list(const fs::path& path) const try {
    const NpyFile file(path);
    if (file.shape().size() == 1 && file.shape()[0] > 0) return file.integers();
    throw DumpFault{finding(path, misshapen_array, fmt::format("[{}]", fmt::join(file.shape(), ", ")),
                            "[tokens], with at least one")};
  } catch (const Error& error) {
    throw DumpFault{finding(path, unreadable_array, error.what(), "")};
  }

  const Utterance& utterance_;
  const DumpFiles& files_;
};

}  // namespace

std::optional<DumpFault> read_dump_item(Utterance& utterance, const Recording& mel, const Recording& waveform,
                                        const MelDefinition& definition, Index symbols) try {
  const ItemChecker checker(utterance);
  const Index frames = checker.check_mel(mel, definition);
  checker.check_waveform(waveform, frames, definition);
  utterance.tokens = checker.read_tokens(symbols);
  checker.check_durations(std::ssize(utterance.tokens), frames);
  return std::nullopt;
} catch (const DumpFault& fault) {
  return fault;
}

}  // namespace sonant::tacotron2
