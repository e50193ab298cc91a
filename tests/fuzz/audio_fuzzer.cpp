#include "audio/audio_file.h"
#include "audio/containers.h"
#include "fuzzer.h"

namespace sonant::fuzz {

// Only our own look at the container: the decoders behind it are libsndfile's.
void run(std::string_view input) {
  AudioSource source(write_scratch("a.mp3", input));
  const ContainerLayout layout = inspect_container(source, /*is_legacy=*/false);
  require(layout.start >= 0 && layout.start <= source.size(), "the container starts inside the file");
  require(layout.streamed_samples.value_or(0) <= source.size(), "the samples start inside the file");
}

std::vector<std::string> seeds() {
  using namespace std::string_literals;
  const std::string wav = encode_wav(std::vector(8, 0.5F), 16000), id3 = "ID3\4\0\0\0\0\0\2ab"s;
  std::string frame = "\xff\xf3\x18\xc0", tagged = frame + std::string(9, '\0') + "Xing\0\0\0\3\0\0\0\3\0\0\0\x6c"s;
  frame.resize(36);
  tagged.resize(36);
  return {wav,
          id3 + wav,
          "RF64\xff\xff\xff\xffWAVEds64\x1c\0\0\0"s + std::string(28, '\0') + wav.substr(12),
          "OggS\0\6"s + std::string(20, '\0') + "\1\x08OpusHead",
          id3 + frame + frame + frame,
          tagged + frame + frame + frame + frame + frame};
}

std::vector<std::string> words() {
  return {"RIFF",
          "RIFX",
          "RF64",
          "ds64",
          "data",
          "LIST",
          "ID3",
          "OggS",
          "OpusHead",
          "fLaC",
          "Xing",
          "Info",
          "\xff\xff\xff\xff",
          "\xff\xff\xff\x7f",
          "\xff\xfb\x90"};
}

}  // namespace sonant::fuzz
