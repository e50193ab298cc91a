#include "tagger/features.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <unordered_map>

#include "io/hash.h"
#include "ops/crf.h"
#include "ops/embedding.h"
#include "text/unicode.h"

namespace sonant::tagger {
namespace {

// An affix of one word that was seen once says no more than that word does.
constexpr Index least_affix_count = 2;

// Numbers of one length are one word.
std::u32string plain_word(std::u32string_view word) {
  std::u32string plain = plain_text(word);
  for (char32_t& character : plain) character = is_digit(character) ? U'0' : character;
  return plain;
}

// "McDonald's" is XxXxx'x: a kind of character counts at most twice in a row.
std::u32string shape_of(std::u32string_view word) {
  constexpr std::size_t longest = 8;
  std::u32string shape;
  for (const char32_t character : word) {
    const char32_t kind = is_letter(character)    ? (to_lower(character) == character ? U'x' : U'X')
                          : is_numeral(character) ? U'0'
                                                  : character;
    if (shape.size() < 2 || shape.back() != kind || shape[shape.size() - 2] != kind) shape += kind;
  }
  return shape.substr(0, longest);
}

std::string named(char kind, std::u32string_view text) { return std::string(1, kind).append(to_utf8(text)); }

bool is_affix(const std::string& name) { return name[0] == '<' || name[0] == '>'; }

// Whether the feature is a word or a column's value that resembles an address, a URL, a password or an account number.
bool is_identifier(const std::string& name) {
  constexpr std::size_t min_byte_count = 6;
  if (is_affix(name) || name[0] == '~') return false;
  const std::string_view text = std::string_view(name).substr(name[0] == '=' ? 1 : name.find(':') + 1);
  const auto is_word_byte = [](unsigned char byte) {
    return byte >= 0x80 || std::isalpha(byte) != 0 || byte == '\'' || byte == '-';
  };
  return (text.size() >= min_byte_count || (text.size() > 2 && text.contains('@'))) &&
         !std::ranges::all_of(text, is_word_byte);
}

std::string hash_feature(const std::string& name) {
  return fmt::format("#{:08x}", static_cast<std::uint32_t>(hash_bytes(name)));
}

}  // namespace

void Features::restore(const Tables& tables) {
  const auto strings = [&](const char* key) {
    return tables.contains(key) ? tables.at(key) : std::vector<std::string>();
  };
  for (const std::string& name : strings("features")) table_.add(name);
  for (const std::string& word : strings("vector_words")) vector_words_.add(word);
  for (const std::string& width : strings("vector_width")) vector_width_ = std::strtol(width.c_str(), nullptr, 10);
}

void Features::store(Tables& tables) const {
  tables["features"] = table_.symbols();
  if (vector_count() == 0) return;
  tables["vector_words"] = vector_words_.symbols();
  tables["vector_width"] = {std::to_string(vector_width_)};
}

void Features::name_features(const TaggedSentence& sentence, Index token, std::vector<std::string>& names) const {
  const std::u32string written = decode_text(sentence.words[token]), plain = plain_word(written);
  const std::u32string_view word = plain;
  const Index length = std::ssize(word);
  names.clear();
  names.push_back(named('=', word));
  if (settings_.shape) names.push_back(named('~', shape_of(written)));
  for (Index size = 1; size <= settings_.prefixes; ++size)
    names.push_back(size <= length ? named('<', word.substr(0, size)) : "");
  for (Index size = 1; size <= settings_.suffixes; ++size)
    names.push_back(size <= length ? named('>', word.substr(length - size)) : "");
  for (Index input = 0; input < inputs_; ++input)
    names.push_back(std::to_string(input + 1) + ":" + sentence.inputs[token * inputs_ + input]);
}

std::optional<Id> Features::find_feature(const std::string& name) const {
  if (name.empty()) return std::nullopt;
  const std::optional<Id> id = table_.find(name);
  return id ? id : table_.find(hash_feature(name));
}

void Features::learn(std::span<const TaggedSentence> sentences) {
  std::unordered_map<std::string, Index> counts;
  std::vector<const std::pair<const std::string, Index>*> candidates;
  std::vector<std::string> names;
  for (const TaggedSentence& sentence : sentences) {
    for (Index token = 0; token < std::ssize(sentence.words); ++token) {
      name_features(sentence, token, names);
      for (const std::string& name : names) {
        if (name.empty()) continue;
        auto& entry = *counts.try_emplace(name, 0).first;
        if (++entry.second == (is_affix(name) ? least_affix_count : 1)) candidates.push_back(&entry);
      }
    }
  }
  for (const auto* candidate : candidates) {
    const auto& [name, count] = *candidate;
    const bool is_rare = count < min_stored_text_count, is_private = is_identifier(name);
    if ((is_rare && is_private) || find_feature(name)) continue;
    table_.add(is_rare || is_private ? hash_feature(name) : name);
  }
}

std::vector<float> Features::adopt(const WordVectors& vectors) {
  vector_width_ = vectors.width;
  std::vector<float> rows;
  for (Index row = 0; row < std::ssize(vectors.words); ++row) {
    const Index known = vector_count();
    if (vector_words_.add(to_utf8(plain_word(decode_text(vectors.words[row])))) < known) continue;
    const auto first = vectors.values.begin() + row * vectors.width;
    rows.insert(rows.end(), first, first + vectors.width);
  }
  double energy = 0;
  for (const double value : rows) energy += value * value;
  const double scale = energy > 0 ? std::sqrt(static_cast<double>(rows.size()) / energy) : 1;
  for (float& value : rows) value = static_cast<float>(value * scale);
  return rows;
}

Item Features::encode(const TaggedSentence& sentence) const {
  Item item{.tags = std::vector(sentence.words.size(), any_tag)};
  item.features.reserve(item.tokens() * slots());
  std::vector<std::string> names;
  for (Index token = 0; token < item.tokens(); ++token) {
    name_features(sentence, token, names);
    for (const std::string& name : names) item.features.push_back(find_feature(name).value_or(no_symbol));
    item.vectors.push_back(vector_words_.find(names[0].substr(1)).value_or(no_symbol));
  }
  return item;
}

}  // namespace sonant::tagger
