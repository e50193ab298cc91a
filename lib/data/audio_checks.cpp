#include "data/audio_checks.h"

#include <fmt/core.h>

#include <utility>

#include "audio/audio_file.h"
#include "core/wording.h"

namespace sonant {
namespace {

auto warner(const Finding& where, Findings& findings) {
  return [&](std::string problem, std::string found, std::string expected, std::string fix) {
    findings.warning(
        {where.file, where.line, where.id, std::move(problem), std::move(found), std::move(expected), std::move(fix)});
  };
}

}  // namespace

std::string AudioLimits::conflict() const {
  if (max_seconds == 0 || min_seconds < max_seconds) return "";
  return fmt::format("data.min_seconds ({}) is not below data.max_seconds ({}); lower the first or raise the second",
                     min_seconds, max_seconds);
}

bool check_length(Index samples, const Finding& where, const AudioLimits& limits, Findings& findings) {
  const auto warn = warner(where, findings);
  const double seconds = static_cast<double>(samples) / static_cast<double>(limits.sample_rate);
  if (seconds < limits.min_seconds) {
    warn("the recording is too short, and is left out", fmt::format("{:g} s", seconds),
         fmt::format("at least {:g} s", limits.min_seconds), "remove it, or lower data.min_seconds");
    return false;
  }
  if (limits.max_seconds > 0 && seconds > limits.max_seconds) {
    warn("the recording is too long, and is left out", fmt::format("{:g} s", seconds),
         fmt::format("at most {:g} s", limits.max_seconds), "split it, or raise data.max_seconds");
    return false;
  }
  return true;
}

bool check_recording(const Recording& recording, const Finding& where, const AudioLimits& limits, Findings& findings) {
  if (!recording.problem.empty()) {
    findings.error({where.file, where.line, where.id, recording.problem, recording.detail, "", recording.fix});
    return false;
  }
  if (!check_length(recording.samples, where, limits, findings)) return false;
  const auto warn = warner(where, findings);
  if (!limits.allow_silence && recording.peak < silence_peak) {
    warn("the recording is silent, and is left out",
         recording.source_channels > 1 ? "silence in the mean of its channels" : "", "", "replace it, or remove it");
    return false;
  }

  const auto hertz = [](Index rate) { return with_commas(rate) + " Hz"; };
  if (recording.source_rate > limits.sample_rate) {
    warn("the recording is resampled to a lower rate", hertz(recording.source_rate), hertz(limits.sample_rate),
         "none is needed");
  } else if (recording.source_rate < limits.sample_rate) {
    warn("the recording is upsampled, so its high frequencies are empty", hertz(recording.source_rate),
         hertz(limits.sample_rate), "use a recording of the full rate, or train at a lower one");
  }
  if (recording.source_channels > 1) {
    warn("the recording is mixed down to mono", counted(recording.source_channels, "channel"), "1 channel",
         "none is needed");
  }
  return true;
}

void LeakCheck::check(Hash content, Finding where, Findings& findings) const {
  const auto twin = trained_on_.find(content);
  if (twin == trained_on_.end()) return;
  where.problem = "the same recording is in training";
  where.found += (where.found.empty() ? "" : ", and in training ") + twin->second;
  where.fix = "remove one of them, or the scores will flatter the model";
  findings.warning(std::move(where));
}

}  // namespace sonant
