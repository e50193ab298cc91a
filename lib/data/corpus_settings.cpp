#include <fmt/core.h>

#include "data/corpus_layout.h"

namespace sonant {

void CorpusSettings::declare(Schema& schema) {
  schema.add("data.format", format, corpus_format_names(format != CorpusFormat::automatic), "The corpus's layout.");
  schema.add("data.train", train,
             "The training split's file or folder, under `data.root`. By default `metadata.csv` (ljspeech), "
             "`ProsodyLabeling/000001-010000.txt` (baker), `train.txt` (filelist) or `train` (kaldi, dump).");
  schema.add("data.valid", valid,
             "The validation split. Without `data.train`, by default `valid.txt` or `valid` if it is there.");
  schema.add("data.test", test,
             "The test split. Without `data.train`, by default `test.txt` or `test` if it is there.");
  schema
      .add("data.text_column", text_column,
           "The text's column in an ljspeech or filelist file, from 1; 0 finds it by the header or the content.")
      .at_least(0);
  schema
      .add("data.speaker_column", speaker_column,
           "The speaker's column, from 1; 0 finds it along with the text's, or in the header.")
      .at_least(0);
  schema.add_rule({"data.text_column", "data.speaker_column"}, [this] {
    if (text_column == 0 || text_column != speaker_column) return std::string();
    return fmt::format("data.text_column and data.speaker_column are both {}; give each its own", text_column);
  });
}

}  // namespace sonant
