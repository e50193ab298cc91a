#include <set>
#include <variant>

#include "data/tagged_corpus.h"
#include "data/transcribed_corpus.h"
#include "data/word_vectors.h"
#include "fuzzer.h"
#include "io/text_file.h"

namespace sonant::fuzz {
namespace {

// The files that the parts of an input fill.
struct Layout {
  std::variant<CorpusFormat, TaggedFormat> format;
  std::vector<const char*> files;
};

const std::vector<Layout> layouts{
    {CorpusFormat::ljspeech, {"metadata.csv"}},
    {CorpusFormat::filelist, {"train.txt", "valid.txt"}},
    {CorpusFormat::baker, {"000001-010000.txt"}},
    {CorpusFormat::kaldi, {"train/wav.scp", "train/text", "train/utt2spk"}},
    {CorpusFormat::kaldi, {"train/wav.scp", "train/text", "train/segments"}},
    {CorpusFormat::dump, {"a_mapper.json", "train/ids/s_a-ids.npy", "train/raw-feats/s_a-raw-feats.npy"}},
    {TaggedFormat::columns, {"train.txt", "vectors"}},
    {TaggedFormat::conllu, {"train.conllu"}},
    {TaggedFormat::baker, {"000001-010000.txt"}}};

void read(CorpusFormat format, const fs::path& root, Index options, Findings& findings) {
  const TranscribedCorpus corpus =
      read_transcribed_corpus(root, {.format = format, .text_column = options % 4, .speaker_column = options / 4 % 4},
                              findings, {static_cast<WantedSplits>(options / 16 % 4), options < 64 ? 0.3 : 0});
  std::set<std::string> ids;
  for (const auto* split : {&corpus.train, &corpus.valid, &corpus.test}) {
    for (const Utterance& utterance : *split) {
      require(ids.insert(utterance.id).second, "an id is unique");
      require((root / (utterance.id + ".npy")).lexically_normal().parent_path() == root, "an id stays in its folder");
      require(utterance.dump || (fs::exists(utterance.audio) && !utterance.text.empty()), "an item is whole");
    }
  }
}

void read(TaggedFormat format, const fs::path& root, Index options, Findings& findings) {
  TaggedCorpusSettings settings{.format = format, .columns = {1 + options % 2, options / 2 % 8}};
  if (options >= 16) settings.columns.inputs = {options / 16};
  const TaggedCorpus corpus = read_tagged_corpus(root, settings, {.valid_share = 0.3}, findings);
  for (const TaggedSentence& sentence : corpus.train.sentences) {
    const Index words = std::ssize(sentence.words);
    require(words > 0 && std::ssize(sentence.labels) == words && std::ssize(sentence.lines) == words &&
                std::ssize(sentence.inputs) == words * settings.input_count(),
            "each word has its columns");
  }
  if (format != TaggedFormat::columns) return;
  const WordVectors vectors = read_word_vectors(root / "vectors", 3, findings);
  require(std::ssize(vectors.values) == std::ssize(vectors.words) * vectors.width, "each word has its vector");
}

}  // namespace

// A byte that picks the layout, a byte of settings, and the files.
void run(std::string_view input) {
  if (input.size() < 2) return;
  const std::size_t place = static_cast<unsigned char>(input[0]) % layouts.size();
  const Layout& layout = layouts[place];
  const fs::path root = scratch() / std::to_string(place);
  if (!fs::exists(root)) {
    for (const char* audio : {"a.wav", "b.WAV", "c.flac", "x/a.wav", "y/a.wav"})
      write_scratch(root / "wavs" / audio, "");
  }
  const std::vector<std::string> parts = parts_of(input.substr(2), layout.files.size());
  for (std::size_t file = 0; file < parts.size(); ++file) write_scratch(root / layout.files[file], parts[file]);
  Findings findings;
  std::visit([&](auto format) { read(format, root, static_cast<unsigned char>(input[1]), findings); }, layout.format);
  require(findings.errors().empty() || !findings.to_text().empty(), "errors are shown");
  require(findings.to_json().starts_with('{'), "findings can be written as JSON");
}

std::vector<std::string> seeds() {
  const std::string kaldi =
                        std::string("a wavs/a.wav\nb wavs/b.wav\nc sox c.wav |") + divider + "a ONE\nb TWO" + divider,
                    baker = "a\t你好#2，这儿#4。\n\tni2 hao3 zher4\nb\t好#4\n\thao3\n";
  const std::vector<std::pair<char, std::string>> texts{
      {0, "a|It is 1.|It is one.\r\nb|\"Two|\"Two\nc.flac|Three|\n"},
      {0, "id\tspeaker\ttext\n\"a\"\tann\t\"He said \"\"no\"\"\"\nb\tben\tYes.\n"},
      {1, std::string("wavs/x/a.wav|ann|One two three four.\nwavs/y/a.wav|ann|Five.") + divider + "c.flac|ann|Six."},
      {2, baker},
      {3, kaldi + "a ann\nb ben"},
      {4, kaldi + "a a 0.5 1\nb a 1 -1"},
      {5, R"({"symbol_to_id": {"pad": 0, "a": 1}, "speakers_map": {"s": 0, "t": 1}})"},
      {6, std::string("-DOCSTART- O\n\nAnn N B-PER\n# # O\n\nran V O\n") + divider + "2 2\nann 0.5 -1\nran 1e3 0\n"},
      {6, "# a = b\nNew York\tB-LOC\nis\tO\n\nbig\tO\n"},
      {7,
       "# text = "
       "a\n1-2\tdu\t_\t_\t_\t_\t_\t_\t_\t_\n1\tde\t_\tADP\t_\t_\t0\t_\t_\t_\n\n1\tle\t_\t_\t_\t_\t0\t_\t_\t_\n"},
      {8, baker}};
  std::vector<std::string> all;
  for (const auto& [layout, text] : texts) all.push_back(std::string{layout, 0} + text);
  return all;
}

std::vector<std::string> words() {
  return {"|",        "\t",   "\r\n",   "\n\n",    "\"\"", ",,",      ";",     "../",        "/",
          "wavs/",    ".wav", "\ufeff", "e\u0301", "text", "speaker", "path",  "normalized", "-DOCSTART-",
          "# newdoc", "8.1",  "3-4",    "#1",      "{",    "nan",     "1e308", "-1",         "[[[["};
}

}  // namespace sonant::fuzz
