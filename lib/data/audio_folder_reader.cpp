#include "audio/audio_file.h"
#include "data/split_source.h"

namespace sonant {

UtteranceList read_audio_folder(const SplitSource& source) {
  UtteranceList utterances;
  for (const fs::path& path : find_corpus_files(source.path, source.legacy_audio)) {
    ListedUtterance& utterance = utterances.emplace_back();
    utterance.id = path.stem();
    utterance.audio = path;
    utterance.file = source.name_of(path);
    source.expect_safe_id(utterance);
  }
  return utterances;
}

}  // namespace sonant
