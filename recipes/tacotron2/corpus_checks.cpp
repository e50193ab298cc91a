#include "tacotron2/corpus_checks.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/wording.h"

namespace sonant::tacotron2 {
namespace {

// In tokens a second. Read speech has 10 to 25, whether they are characters, phones or parts of syllables.
constexpr double fastest_ordinary_rate = 30, impossible_rate = 50, slowest_ordinary_rate = 3;
constexpr double silent_tokens = 3;  // the end symbol and a last mark take no time
constexpr double usual_silence_seconds = 2;

Index tokens_of(const Item& item) { return std::ssize(item.utterance.tokens); }

bool lacks_steps(const Item& item, Index reduction) { return divide_up(item.frames, reduction) < tokens_of(item); }

std::string lengths_text(const Item& item, Index reduction) {
  return fmt::format("{} for {}, or {}", counted(tokens_of(item), "token"), counted(item.frames, "frame"),
                     counted(divide_up(item.frames, reduction), "decoder step"));
}

}  // namespace

bool check_text_length(const Item& item, const Corpus::Context& context, Findings& findings) {
  const double seconds = static_cast<double>(item.samples) / static_cast<double>(context.mel.sample_rate);
  const auto tokens = static_cast<double>(tokens_of(item));
  const auto finding = [&](std::string problem, std::string expected, std::string fix) {
    Finding result = item.utterance.finding(
        std::move(problem), fmt::format("{}, in {:.2f} s", lengths_text(item, context.reduction), seconds),
        std::move(fix));
    result.expected = std::move(expected);
    return result;
  };

  // Too few steps make fast speech suspect. At an ordinary rate they are the fault of model.reduction.
  const double highest_rate = lacks_steps(item, context.reduction) ? fastest_ordinary_rate : impossible_rate;
  if (tokens > silent_tokens + highest_rate * seconds) {
    findings.error(finding("the text cannot fit its audio, so the transcript is wrong",
                           "10 to 25 tokens a second, and a decoder step for each",
                           "listen to the recording and correct its text, or remove the row"));
    return false;
  }
  if (tokens_of(item) > context.settings.max_tokens) {
    findings.warning(finding("the text is too long, and is left out",
                             "at most " + counted(context.settings.max_tokens, "token"),
                             "split the utterance, or raise data.max_tokens"));
    return false;
  }
  if (seconds > usual_silence_seconds + tokens / slowest_ordinary_rate) {
    findings.warning(finding("the audio is very long for its text", "10 to 25 tokens a second",
                             "check that the transcript is whole; data.trim_db removes silence from the ends"));
  }
  return true;
}

void warn_of_large_reduction(const std::vector<Item>& items, Index reduction, Findings& findings) {
  const auto count_at = [&](Index factor) {
    return std::ranges::count_if(items, [&](const Item& item) { return lacks_steps(item, factor); });
  };
  const auto first = std::ranges::find_if(items, [&](const Item& item) { return lacks_steps(item, reduction); });
  if (first == items.end()) return;
  Index fitting = reduction - 1;
  while (fitting > 0 && count_at(fitting) > 0) --fitting;
  findings.warning(first->utterance.finding(
      "model.reduction leaves ordinary sentences fewer decoder steps than tokens, so attention must skip some",
      fmt::format("{} of {} at model.reduction={}, which are kept; this one has {}", with_commas(count_at(reduction)),
                  counted(std::ssize(items), "training utterance"), reduction, lengths_text(*first, reduction)),
      fitting > 0 ? fmt::format("none is needed if they are few; model.reduction={} gives every token a step", fitting)
                  : "lower audio.hop, with model.reduction=1"));
}

}  // namespace sonant::tacotron2
