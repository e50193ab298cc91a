#pragma once

#include <optional>
#include <string>

// What the names of validation and test files say. A name is a path below its folder, without the extension.
namespace sonant::deepxi {

// From a name that ends in _<number>dB, in any letter case.
std::optional<double> snr_in(const std::string& name);

// The noise of <clean>_<noise>_<SNR>dB, or nothing. If `clean` is the whole name, the word before the SNR. In Deep
// Xi's test set, <utterance>_<noise>_<SNR>dB has the reference <utterance>_<noise>, whose last word is the noise.
std::string noise_in(const std::string& name, const std::string& clean);

struct NoiseCondition {
  std::string noise_name;
  std::optional<double> snr;
};

// What the stem of a processed file says in any of these forms, given the stem of its reference:
// <clean>_<noise>_<SNR>dB, NOIZEUS's <clean>_<noise>_sn<SNR>, and the DNS Challenge's <talker>_<noise>_snr<SNR>_...
NoiseCondition parse_noise_condition(const std::string& stem, const std::string& clean_stem);

// The N of _fileid_N, which is all that the DNS Challenge's noisy and clean names share. Empty if there is none.
std::string find_file_id(const std::string& stem);

// The longest key of `clean` that is `noisy`, or a beginning of it that an underscore follows.
template <class Map>
auto find_reference(const Map& clean, const std::string& noisy) {
  for (std::size_t end = noisy.size(); end != std::string::npos && end > 0; end = noisy.rfind('_', end - 1)) {
    if (const auto found = clean.find(noisy.substr(0, end)); found != clean.end()) return found;
  }
  return clean.end();
}

}  // namespace sonant::deepxi
