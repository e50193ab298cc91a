#include "text/non_speech_tags.h"

#include "text/ascii.h"
#include "text/pattern.h"

namespace sonant {

UntaggedText remove_non_speech_tags(std::string_view text) {
  static const Pattern tag(
      R"((?i)[\[<](?:[a-z]+[ _-]){0,2})"
      R"((?:(?:laugh|chuckl|giggl|cough|sneez|sniff|sigh|gasp|breath|inhal|exhal|groan|grunt|yawn|whisper|smack)[a-z]*)"
      R"(|noises?|music|applause|silence|pause|throat|inaudible|unintelligible|crosstalk|static|clicks?|beep|unk|spn|nsn|sil))"
      R"((?:[ _-][a-z]+)?[\]>](?!\())"
      R"(|\((?:laughs|laughter|laughing|chuckles|coughs|sighs|applause|inaudible|unintelligible|crosstalk)\))");
  UntaggedText untagged;
  for (std::size_t index = 0; (index = text.find_first_of("[<(")) != text.npos;) {
    const std::optional<Match> match = tag.match_prefix(text.substr(index));
    untagged.text += text.substr(0, match ? index : index + 1);
    text.remove_prefix(index + (match ? (*match)[0].size() : 1));
    if (!match) continue;
    untagged.tags.emplace_back((*match)[0]);
    if (untagged.text.ends_with(' ')) untagged.text.pop_back();
    if (is_ascii_alphanumeric(get_byte(text, 0))) untagged.text += ' ';
  }
  untagged.text += text;
  return untagged;
}

std::vector<std::string> find_bracketed_words(std::string_view text) {
  static const Pattern word(R"(\[(?:\p{Ll}[\p{L}_-]*|\p{Lu}[\p{Lu}_-]+)\](?!\())");
  std::vector<std::string> words;
  for (std::size_t index = 0; (index = text.find('[', index)) != text.npos; ++index)
    if (const std::optional<Match> match = word.match_prefix(text.substr(index))) words.emplace_back((*match)[0]);
  return words;
}

}  // namespace sonant
