#include "tagger/prosody.h"

#include "tagger/recipe.h"
#include "text/unicode.h"

namespace sonant::tagger {

std::vector<std::string> add_breaks(const Model& model, const std::vector<std::string>& texts) {
  std::vector<std::vector<ProsodyUnit>> units;
  std::vector<TaggedSentence> sentences;
  for (const std::string& text : texts)
    sentences.push_back(prosody_sentence(units.emplace_back(split_prosody_units(decode_text(text))), 0, ""));
  const std::vector<Prediction> predictions = model.predict(sentences, {.keeps_labels = true});
  std::vector<std::string> marked;
  for (std::size_t place = 0; place < texts.size(); ++place)
    marked.push_back(insert_marks(decode_text(texts[place]), units[place], model.labels_of(predictions[place])));
  return marked;
}

const Model& prosody_model(const Recipe& recipe) {
  const Model& model = recipe_as<Tagger>(recipe, "tagger").model();
  if (model.tags.scheme() == Scheme::breaks) return model;
  throw UsageError("this tagger does not predict breaks; give one that was trained with the config tagger_baker");
}

}  // namespace sonant::tagger
