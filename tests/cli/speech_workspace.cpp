#include "cli/speech_workspace.h"

#include <sstream>

#include "io/hash.h"
#include "io/npy.h"
#include "io/safetensors.h"

namespace sonant::test {
namespace {

constexpr const char* tiny_voice = R"(recipe: tacotron2
data.root: speech
audio: {sample_rate: 16000, fft_size: 512, window: 512, hop: 400, n_mels: 20}
model: {encoder: 8, prenet: 8, attention_lstm: 8, decoder_lstm: 8, attention: 4, location_filters: 2, location_taps: 5,
        postnet: 8, encoder_layers: 1, postnet_layers: 2, reduction: 2}
train: {max_steps: 2, batch_size: 2, log_every: 1}
)";

}  // namespace

SpeechWorkspace::SpeechWorkspace() {
  write_bytes(at("voice.yaml"), tiny_voice);
  set_rows(rows);
  for (Index samples = rate; const std::string id : {"a", "b", "c", "d"})
    add_speech("speech/wavs/" + id + ".wav", samples += 777);
}

Words SpeechWorkspace::add_baker_corpus(const std::string& more_lines) {
  write_bytes(at("baker/ProsodyLabeling/000001-010000.txt"),
              "000001\t你好#4。\r\n\tni2 hao3\r\n000002\t我在#1这儿#4。\r\n\two3 zai4 zher4\r\n"
              "000003\t你在#1家#4？\r\n\tni3 zai4 jia1\r\n" +
                  more_lines);
  for (const std::string id : {"1", "2", "3", "4"}) add_clip("baker/Wave/00000" + id + ".wav");
  return {"data.root=baker", "data.format=baker", "text.language=zh"};
}

Words SpeechWorkspace::add_corpus_of_two_speakers() {
  write_bytes(at("speech/train.txt"), "wavs/a.wav|A red fox.|bob\nwavs/b.wav|The fox, again.|ann\n");
  write_bytes(at("speech/valid.txt"), "wavs/c.wav|Hello there.|ann\nwavs/d.wav|Ten red hens.|bob\n");
  return {"data.format=filelist"};
}

Outcome SpeechWorkspace::train_voice(const Words& settings, const std::string& out) const {
  return run(Words{"train", "voice.yaml", "--out", out} + settings);
}

Outcome SpeechWorkspace::say(const std::string& text, const Words& options, const std::string& model) const {
  return run(Words{"synthesize", model, "--text", text, "--out", "said.wav"} + options);
}

std::vector<float> SpeechWorkspace::mel_of(const std::string& text, const Words& options,
                                           const std::string& model) const {
  EXPECT_TRUE(say(text, options + Words{"--mel"}, model).is(0));
  return NpyFile(at("said.npy")).floats();
}

Words SpeechWorkspace::table_of(const std::string& name, const std::string& run) const {
  const SafetensorsFile file(at(run + "/model.safetensors"));
  std::istringstream bytes{std::string(file.tensors().at("table." + name).bytes)};
  Words table;
  for (std::string entry; std::getline(bytes, entry, '\0');) table.push_back(entry);
  return table;
}

void SpeechWorkspace::set_tensor(const std::string& name, const std::vector<float>& values) const {
  const SafetensorsFile file(at("run/model.safetensors"));
  StoredTensors tensors = file.tensors();
  tensors.at(name).bytes = bytes_of(std::span(values));
  write_safetensors(at("run/model.safetensors"), tensors, file.metadata());
}

}  // namespace sonant::test
