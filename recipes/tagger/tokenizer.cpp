#include "tagger/tokenizer.h"

#include <algorithm>
#include <map>

#include "tagger/features.h"
#include "text/tokens.h"
#include "text/unicode.h"

namespace sonant::tagger {
namespace {

constexpr std::u32string_view negation = U"n't";
constexpr std::u32string_view english_clitics[] = {negation, U"'s", U"'m", U"'re", U"'ve", U"'ll", U"'d"};
constexpr std::size_t max_clitic_length = 7;

bool has_apostrophe(std::string_view text) { return text.contains('\'') || text.contains("’"); }

// The result has the length of `text`.
std::u32string fold_token(std::u32string text) {
  for (char32_t& character : text) character = character == U'’' ? U'\'' : to_lower(character);
  return text;
}

// Letters with an apostrophe at one end, or n't.
bool has_clitic_form(std::u32string_view token) {
  if (token == negation) return true;
  if (token.size() < 2 || token.size() > max_clitic_length) return false;
  return (token.front() == '\'' && std::ranges::all_of(token.substr(1), is_letter)) ||
         (token.back() == '\'' && std::ranges::all_of(token.substr(0, token.size() - 1), is_letter));
}

// The parts at each end of `word` that would be clitics. `word` contains an apostrophe.
std::u32string_view get_proclitic(std::u32string_view word) { return word.substr(0, word.find('\'') + 1); }
std::u32string_view get_enclitic(std::u32string_view word) {
  return word.ends_with(negation) ? negation : word.substr(word.rfind('\''));
}

}  // namespace

void Tokenizer::restore(const Tables& tables) {
  if (tables.contains("clitics")) {
    for (const std::string& clitic : tables.at("clitics")) clitics_.insert(decode_text(clitic));
  }
  splits_characters_ = tables.contains("token_units");
  has_space_tokens_ = splits_characters_ && std::ranges::contains(tables.at("token_units"), "space");
}

void Tokenizer::store(Tables& tables) const {
  for (const std::u32string& clitic : clitics_) tables["clitics"].push_back(to_utf8(clitic));
  if (splits_characters_) tables["token_units"] = {"character"};
  if (has_space_tokens_) tables["token_units"].emplace_back("space");
}

void Tokenizer::learn(std::span<const TaggedSentence> sentences) {
  Index token_count = 0, character_token_count = 0, space_count = 0;
  for (const TaggedSentence& sentence : sentences) {
    token_count += std::ssize(sentence.words);
    character_token_count += std::ranges::count_if(sentence.words, is_single_character);
    space_count += std::ranges::count(sentence.words, " ");
  }
  splits_characters_ = 100 * character_token_count >= 99 * token_count;
  has_space_tokens_ = splits_characters_ && space_count > 0;
  learn_clitics(sentences);
}

void Tokenizer::learn_clitics(std::span<const TaggedSentence> sentences) {
  std::map<std::u32string, Index> margins;  // How much more often each clitic is a token than a part of one.
  for (const TaggedSentence& sentence : sentences) {
    for (const std::string& word : sentence.words) {
      if (!has_apostrophe(word)) continue;
      const std::u32string token = fold_token(decode_text(word));
      if (has_clitic_form(token)) {
        ++margins[token];
      } else {
        for (const std::u32string_view part : {get_proclitic(token), get_enclitic(token)})
          --margins[std::u32string(part)];
      }
    }
  }
  // An English clitic that the corpus lacks is treated like the others.
  Index english_margin = 0;
  for (const std::u32string_view clitic : english_clitics) english_margin += margins[std::u32string(clitic)];
  for (auto [clitic, margin] : margins) {
    const bool is_english = std::ranges::contains(english_clitics, clitic);
    if (is_english && margin == 0) margin = english_margin;
    if (margin < 0) clitics_.erase(clitic);
    if (margin >= (is_english ? 1 : min_stored_text_count)) clitics_.insert(clitic);
  }
}

void Tokenizer::append_split_clitics(const std::string& token, std::vector<std::string>& tokens) const {
  const std::u32string written = decode_text(token), folded = fold_token(written);
  std::u32string_view stem = folded;
  const auto append_token = [&](std::u32string_view part) {
    tokens.push_back(to_utf8(std::u32string_view(written).substr(part.data() - folded.data(), part.size())));
  };
  const auto can_split_off = [&](auto get_clitic) {
    return stem.contains('\'') && get_clitic(stem).size() < stem.size() && clitics_.contains(get_clitic(stem));
  };
  std::vector<std::u32string_view> enclitics;
  while (can_split_off(get_enclitic)) {
    enclitics.push_back(stem.substr(stem.size() - get_enclitic(stem).size()));
    stem.remove_suffix(enclitics.back().size());
  }
  for (; can_split_off(get_proclitic); stem.remove_prefix(get_proclitic(stem).size()))
    append_token(get_proclitic(stem));
  append_token(stem);
  std::for_each(enclitics.rbegin(), enclitics.rend(), append_token);
}

std::vector<std::string> Tokenizer::split_characters(std::string_view line) const {
  std::vector<std::string> tokens;
  for (const char32_t character : decode_text(trimmed(line))) {
    if (!is_space(character)) {
      tokens.push_back(to_utf8(character));
    } else if (has_space_tokens_ && !tokens.empty() && tokens.back() != " ") {
      tokens.emplace_back(" ");
    }
  }
  return tokens;
}

std::vector<std::string> Tokenizer::split_line(std::string_view line) const {
  if (splits_characters_) return split_characters(line);
  if (clitics_.empty() || !has_apostrophe(line)) return split_tokens(line);
  std::vector<std::string> tokens;
  for (const std::string_view word : split_words(line)) {
    if (has_apostrophe(word) && clitics_.contains(fold_token(decode_text(word)))) {
      tokens.emplace_back(word);  // The text is already tokenised.
      continue;
    }
    for (const std::string& token : split_tokens(word)) append_split_clitics(token, tokens);
  }
  return tokens;
}

}  // namespace sonant::tagger
