#pragma once

#include <compare>
#include <optional>
#include <string>

#include "tacotron2/corpus.h"

namespace sonant::tacotron2 {

// A setting whose value is not the one that a dump implies.
struct SettingMismatch {
  std::string key, found, expected;

  auto operator<=>(const SettingMismatch&) const = default;
};

struct DumpFault {
  Finding finding;
  std::optional<SettingMismatch> mismatch;  // if another setting would explain it
};

// Fills the utterance's tokens, and checks its arrays against each other, the settings and the number of symbols.
// Returns the first fault.
std::optional<DumpFault> read_dump_item(Utterance& utterance, const Recording& mel, const Recording& waveform,
                                        const MelDefinition& definition, Index symbols);

}  // namespace sonant::tacotron2
