#include "cli/sample_corpora.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "io/npy.h"

namespace sonant::test {
namespace {

constexpr Index items = 8, sample_rate = 16'000, samples = 12'000;

const std::string mels = "audio: {sample_rate: 16000, fft_size: 512, window: 512, hop: 200, n_mels: 20}\n";
const std::string enhancer =
    "recipe: deepxi\ndata.crop_seconds: 2\nmodel: {target: mask, blocks: 1, width: 8, bottleneck: 4}\n";
const std::string voice = "recipe: tacotron2\n" + mels +
                          "model: {encoder: 8, prenet: 8, attention_lstm: 8, decoder_lstm: 8, attention: 4, "
                          "location_filters: 2, location_taps: 5, postnet: 8, encoder_layers: 1, postnet_layers: 2}\n";
const std::string vocoder =
    "recipe: hifigan\ndata.segment_frames: 4\n" + mels +
    "model: {size: v3, channels: 4, strides: [20, 10]}\ndiscriminator: {periods: [], scales: 0}\n";
const std::string recognizer =
    "recipe: transducer\n" + mels + "model: {encoder: 8, layers: 1, embedding: 4, joint: 8}\n";
const std::string tagger = "recipe: tagger\nmodel: {embedding: 4, lstm: 4}\n";

// In a pattern, {0} is an item's number, {1} its word and {2} its speaker.
std::string filled(const std::string& pattern, Index item) {
  constexpr std::array<const char*, items> words{"fox", "hen", "café", "cat", "dog", "owl", "ant", "bee"};
  return fmt::format(fmt::runtime(pattern), item, words.at(item), item % 2 == 0 ? "ann" : "bob");
}

Words each(const std::string& pattern, Index first = 0, Index end = items) {
  Words all;
  for (Index item = first; item < end; ++item) all.push_back(filled(pattern, item));
  return all;
}

std::string rows(const std::string& pattern, Index first = 0, Index end = items) {
  std::string text;
  for (const std::string& row : each(pattern, first, end)) text += row + "\n";
  return text;
}

void write_dump(const fs::path& root) {
  for (Index item = 0; item < items; ++item) {
    const auto path = [&](const std::string& kind, const std::string& suffix) {
      const fs::path folder = root / (item < 6 ? "train" : "valid") / kind;
      fs::create_directories(folder);
      return folder / fmt::format("u{}-{}.npy", item, suffix);
    };
    write_npy(path("ids", "ids"), std::vector<Index>{1, 2, 1, 3}, {4});
    write_npy(path("durations", "durations"), std::vector<Index>{10, 10, 20, 20}, {4});
    write_npy(path("norm-feats", "norm-feats"), noise_like(60 * 20, static_cast<int>(item)), {60, 20});
    write_npy(path("wavs", "wave"), noise_like(samples, static_cast<int>(item)), {samples});
  }
  write_bytes(root / "a_mapper.json",
              R"({"symbol_to_id": {"pad": 0, "a": 1, "b": 2, "eos": 3}, "speakers_map": {"a": 0}})");
  write_npy(root / "stats.npy", std::vector(40, 1.0F), {2, 20});
}

// As `align` writes them.
void write_mels(const fs::path& root) {
  write_bytes(root / "features.yaml", mels);
  for (int item = 0; item < 3; ++item)
    write_npy(root / fmt::format("u{}-mel.npy", item), noise_like(60 * 20, item), {60, 20});
}

std::vector<SampleCorpus> make_corpora() {
  const Words wavs = each("wavs/u{0}.wav"), noise = each("train_noise/n{0}.wav", 0, 2);
  const std::map<std::string, std::string> ljspeech{{"metadata.csv", rows("u{0}|A {1}.|A {1}.")}};
  const std::map<std::string, std::string> lists{{"train.txt", rows("wavs/u{0}.wav|A \"{1}\", a.|{2}", 0, 6)},
                                                 {"valid.txt", rows("wavs/u{0}.wav|A {1}.|{2}", 6)}};
  const std::map<std::string, std::string> kaldi{{"train/wav.scp", rows("r{0} wavs/u{0}.wav")},
                                                 {"train/segments", rows("u{0} r{0} 0.05 -1")},
                                                 {"train/utt2spk", rows("u{0} {2}")},
                                                 {"train/text", rows("u{0} A \"{1}\", a.")}};
  const std::string baker = rows("u{0}\t你好#1这儿#4。\n\tni2 hao3 zher4");
  return {{"deepxi",
           enhancer,
           {},
           each("train_clean_speech/u{0}.wav") + noise +
               Words{"val_clean_speech/v_hum_5dB.wav", "val_noise/v_hum_5dB.wav", "test_clean_speech/t.wav",
                     "test_noisy_speech/t_hum_0dB.wav"}},
          {"deepxi_held_out", enhancer, {}, each("train_clean_speech/u{0}.wav", 0, 3) + noise},
          {"deepxi_paired",
           enhancer + "data.remix: true\n",
           {},
           each("train_clean_speech/u{0}.wav", 0, 3) + each("train_noisy_speech/u{0}.wav", 0, 3)},
          {"tacotron2_ljspeech", voice, ljspeech, wavs},
          {"tacotron2_lists", voice + "data.format: filelist\n", lists, wavs},
          {"tacotron2_kaldi", voice + "data.format: kaldi\n", kaldi, wavs},
          {"tacotron2_lexicon",
           voice + "text.lexicon: sample/lexicon.txt\n",
           {{"metadata.csv", rows("u{0}|A {1}.")},
            {"lexicon.txt", "a\tAH0\nfox\tF AA1 K S\ncafé\tK AE0 F EY1\n\"quote\tK W OW1 T\n"}},
           wavs},
          {"tacotron2_baker", voice + "data.format: baker\ntext.language: zh\n", {{"000001-010000.txt", baker}}, wavs},
          {"tacotron2_dump", voice + "data.format: dump\naudio.preset: tensorflowtts\n", {}, {}, write_dump},
          {"hifigan_folder", vocoder, {}, each("train/u{0}.wav", 0, 6) + each("valid/u{0}.wav", 6)},
          {"hifigan_lists", vocoder, lists, wavs},
          {"hifigan_dump", vocoder + "audio.preset: tensorflowtts\n", {}, {}, write_dump},
          {"hifigan_aligned", vocoder, {}, each("u{0}.wav", 0, 3), write_mels},
          {"transducer_kaldi", recognizer + "data.format: kaldi\n", kaldi, wavs},
          {"transducer_lists", recognizer + "data.format: filelist\n", lists, wavs},
          {"transducer_ljspeech", recognizer + "data.format: ljspeech\n", ljspeech, wavs},
          {"tagger_columns",
           tagger + "data.vectors: sample/vectors.txt\n",
           {{"train.txt", rows("{2}\tNNP\tB-PER\n,\t,\tO\n\"\tQ\tO\n{1}\tNN\tO\n")},
            {"test.txt", rows("{2} NNP B-PER\n{1} NN O\n", 0, 2)},
            {"vectors.txt", rows("{1} 0.{0} -1")}}},
          {"tagger_conllu",
           tagger + "data.format: conllu\n",
           {{"train.conllu",
             rows("# text = {1},\n1\t{1}\t_\tNOUN\t_\t_\t0\troot\t_\t_\n2\t,\t_\tPUNCT\t_\t_\t1\tpunct\t_\t_\n")}}},
          {"tagger_baker",
           tagger + "data.format: baker\n",
           {{"000001-010000.txt", "a\t你好#4。\nb\t这儿#1好#4。\nc\t你#1在#2家#4？\nd\t好#4！\n"}}}};
}

}  // namespace

const std::vector<SampleCorpus>& sample_corpora() {
  static const std::vector<SampleCorpus> all = make_corpora();
  return all;
}

std::vector<SampleCorpus> sample_corpora(const Words& names) {
  std::vector<SampleCorpus> chosen = sample_corpora();
  std::erase_if(chosen, [&](const SampleCorpus& corpus) { return std::ranges::count(names, corpus.name) == 0; });
  if (chosen.size() != names.size()) throw std::invalid_argument("a sample corpus has another name");
  return chosen;
}

void SampleWorkspace::reset() const {
  const SampleCorpus& corpus = GetParam();
  for (const char* name : {"sample", "run"}) fs::remove_all(at(name));
  write_bytes(at("sample.yaml"),
              corpus.settings + "data.root: sample\ntrain: {max_steps: 2, batch_size: 8, log_every: 1}\n");
  for (const auto& [name, text] : corpus.texts) write_bytes(at("sample") / name, text);
  static const std::vector<std::vector<float>> sounds = [] {
    std::vector<std::vector<float>> all(16);
    for (int seed = 0; std::vector<float>& sound : all) sound = speech_like(samples, sample_rate, ++seed);
    return all;
  }();
  for (std::size_t place = 0; place < corpus.recordings.size(); ++place)
    write_audio(recording(place), sounds.at(place), sample_rate);
  if (corpus.more) corpus.more(at("sample"));
}

Outcome SampleWorkspace::learn(const Words& settings) const {
  fs::remove_all(at("run"));
  return run(Words{"train", "sample.yaml", "--out", "run"} + settings);
}

}  // namespace sonant::test
