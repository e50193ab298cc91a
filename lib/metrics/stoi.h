#pragma once

#include <memory>
#include <optional>
#include <span>

#include "core/types.h"

namespace sonant {

struct Intelligibility {
  double stoi;   // Taal, Hendriks, Heusdens and Jensen, 2011
  double estoi;  // Jensen and Taal, 2016
};

// Measures two signals block by block, in memory that does not depend on their length.
class IntelligibilityMeter {
 public:
  explicit IntelligibilityMeter(Index sample_rate);
  ~IntelligibilityMeter();

  // STOI ignores frames 40 dB below the loudest one. So unless the signals are added as one block, all of the clean
  // signal must be scanned first.
  void scan_reference(std::span<const float> clean, bool is_last);

  // The blocks are equally long.
  void add(std::span<const float> clean, std::span<const float> processed, bool is_last);

  // Nothing if the clean signal has under 30 frames of speech.
  std::optional<Intelligibility> get_result() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

// The same for two signals in memory.
std::optional<Intelligibility> measure_intelligibility(std::span<const float> clean, std::span<const float> processed,
                                                       Index sample_rate);

}  // namespace sonant
