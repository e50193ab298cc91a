#include <cmath>
#include <map>

#include "audio/audio_file.h"
#include "data/audio_finder.h"
#include "data/split_source.h"
#include "deepxi/names.h"
#include "fuzzer.h"

namespace sonant::fuzz {
namespace {

void require_inside(const fs::path& output, const fs::path& folder) {
  require(output.lexically_normal().parent_path() == folder, "an output lies in the output folder");
}

}  // namespace

// Two file names. Nothing is written under them.
void run(std::string_view input) {
  if (input.find('\0') != input.npos) return;  // which no name has
  const std::vector<std::string> names = parts_of(input, 2, "\n");
  const std::string &noisy = names[0], &other = names[1];
  require(std::abs(deepxi::snr_in(noisy).value_or(0)) <= 100, "an SNR is finite");
  const std::map<std::string, int> clean{{other, 0}, {"u1", 0}, {"u10", 0}};
  if (const auto reference = deepxi::find_reference(clean, noisy); reference != clean.end()) {
    require(noisy.starts_with(reference->first), "a reference begins the name");
    require(deepxi::noise_in(noisy, reference->first).find('/') == std::string::npos, "a noise is no path");
  }

  const fs::path out = scratch() / "out";
  static AudioFinder finder({write_scratch("wavs/u1.WAV", "").parent_path()});
  Findings findings;
  const CorpusSettings settings;
  const SplitSource source{scratch(), scratch(), settings, findings};
  ListedUtterance utterance{{.id = recording_stem(noisy, finder.find(noisy)), .file = source.name_of(other)}};
  source.expect_safe_id(utterance);
  if (!utterance.fault) require_inside(out / (utterance.id + "-durations.npy"), out);
}

std::vector<std::string> seeds() {
  return {"u10_cafe_-2.5dB\nu10_cafe", "a/u1_5db\na/u1_5db", "p232_123.wav\nb/p232_123.FLAC", "../x.wav\n../out/x.wav",
          "u1.wav\n.."};
}

std::vector<std::string> words() {
  return {"_", "dB", "_+5", "_-", "inf", "nan", "1e9", "../", "/", "./", "\\", ".wav", ".WAV", ".opus", "e\u0301"};
}

}  // namespace sonant::fuzz
