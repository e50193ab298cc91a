#include "transducer/scoring.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "core/log.h"
#include "core/wording.h"
#include "metrics/edit_distance.h"
#include "text/unicode.h"
#include "text/unicode_properties.h"

namespace sonant::transducer {
namespace {

constexpr std::size_t worst_shown = 10, most_speakers_shown = 100;

struct Tally {
  Index items = 0;
  EditCounts words, characters;

  void operator+=(const Tally& other) {
    items += other.items;
    words += other.words;
    characters += other.characters;
  }

  Scores scores(const std::string& name) const {
    Scores result{name, items};
    for (const auto& [rate, counts] : {std::pair<std::string, EditCounts>("wer", words), {"cer", characters}}) {
      result.metrics.insert(result.metrics.end(), {{rate, counts.rate_of(counts.errors())},
                                                   {rate + "_sub", counts.rate_of(counts.substitutions)},
                                                   {rate + "_del", counts.rate_of(counts.deletions)},
                                                   {rate + "_ins", counts.rate_of(counts.insertions)}});
    }
    return result;
  }
};

struct Outcome {
  std::u32string heard;
  Tally tally;
  bool is_capped = false;
};

std::vector<std::string> characters_of(std::u32string_view text) {
  std::vector<std::string> characters;
  for (const char32_t character : text) characters.push_back(to_utf8(character));
  return characters;
}

std::vector<Outcome> score(const Model& model, const Alphabet& alphabet, std::span<const Item> items) {
  std::vector<Features> utterances;
  for (const Item& item : items) utterances.push_back(item.features);
  std::vector<Outcome> outcomes;
  for (const Transcript& transcript : model.recognize(utterances)) {
    const std::u32string &said = items[outcomes.size()].spoken, heard = alphabet.decode(transcript.symbols);
    outcomes.push_back({heard,
                        {1, EditCounts::of(align_edits(split_scored_words(said), split_scored_words(heard))),
                         EditCounts::of(align_edits(characters_of(said), characters_of(heard)))},
                        transcript.is_capped});
  }
  return outcomes;
}

Tally total_of(const std::vector<Outcome>& outcomes) {
  Tally total;
  for (const Outcome& outcome : outcomes) total += outcome.tally;
  return total;
}

std::vector<Mistake> worst_of(const std::vector<Outcome>& outcomes, std::span<const Item> items) {
  std::vector<Index> order(items.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](Index place) {
    return std::pair(outcomes[place].tally.words.errors(), outcomes[place].tally.characters.errors());
  });
  std::vector<Mistake> worst;
  for (const Index place : order) {
    const EditCounts& words = outcomes[place].tally.words;
    if (words.errors() == 0 || worst.size() == worst_shown) break;
    const std::u32string &said = items[place].spoken, &heard = outcomes[place].heard;
    worst.push_back({items[place].utterance.id, to_utf8(said), to_utf8(heard), words.errors(), words.reference_length(),
                     alignment_lines(split_scored_words(said), split_scored_words(heard), compute_display_width)});
  }
  return worst;
}

}  // namespace

std::vector<std::string> split_scored_words(std::u32string_view text) {
  std::vector<std::string> words;
  bool is_in_word = false;
  for (const char32_t character : text) {
    const bool is_unspaced = is_unspaced_script(character);
    if (character != ' ') (is_in_word && !is_unspaced ? words.back() : words.emplace_back()) += to_utf8(character);
    is_in_word = character != ' ' && !is_unspaced;
  }
  return words;
}

std::string capped_warning(Index count, const std::string& noun, const std::string& first) {
  return fmt::format(
      "the search was stopped at its limit of symbols in {}, first {}; the model needs more training, or the audio is "
      "unlike its corpus",
      counted(count, noun), first);
}

Evaluation evaluate(const Model& model, const Alphabet& alphabet, std::span<const Item> items,
                    const std::string& split) {
  const std::vector<Outcome> outcomes = score(model, alphabet, items);
  if (const auto first = std::ranges::find_if(outcomes, &Outcome::is_capped); first != outcomes.end()) {
    log_warning(capped_warning(std::ranges::count_if(outcomes, &Outcome::is_capped), "utterance",
                               items[first - outcomes.begin()].utterance.id));
  }
  Evaluation evaluation{.overall = total_of(outcomes).scores(split), .worst = worst_of(outcomes, items)};
  std::map<std::string, Tally> speakers;
  for (std::size_t place = 0; place < items.size(); ++place)
    speakers[items[place].utterance.speaker] += outcomes[place].tally;
  if (speakers.size() > 1 && speakers.size() <= most_speakers_shown) {
    std::vector<Scores>& groups = evaluation.breakdowns.emplace_back("speaker", std::vector<Scores>()).second;
    for (const auto& [name, tally] : speakers) groups.push_back(tally.scores(name));
  }
  return evaluation;
}

Validation validate(const Model& model, const Alphabet& alphabet, std::span<const Item> items) {
  const double loss = model.mean_loss(items);
  if (!std::isfinite(loss)) return {{{"loss", loss}}};
  const Tally total = total_of(score(model, alphabet, items));
  return {{{"loss", loss},
           {"wer", total.words.rate_of(total.words.errors())},
           {"cer", total.characters.rate_of(total.characters.errors())}}};
}

}  // namespace sonant::transducer
