#include "support/completion.h"

#include <algorithm>

#include "train/setup.h"

namespace sonant::apps {
namespace {

using Words = std::vector<std::string>;

bool is_option(const std::string& word) { return word.starts_with("--"); }

Words option_names(const Command& command) {
  Words names{"--help"};
  for (const Argument& argument : command.arguments) {
    if (is_option(argument.name)) names.push_back(argument.name);
  }
  return names;
}

Words values_of(const Argument& argument) {
  Words values = argument.choices.empty() ? argument.suggestions : argument.choices;
  // Otherwise a shipped name would hide the user's copy of that config.
  if (argument.name == "CONFIG") {
    std::error_code unreadable;
    for (const fs::path& file : fs::directory_iterator(".", unreadable)) {
      if (file.extension() == ".yaml") values.push_back(file.filename());
    }
  }
  return values;
}

Words keys_of(const fs::path& config) {
  Words keys;
  try {
    const std::unique_ptr<Recipe> recipe = make_recipe(read_config(config));
    for (const Key& key : recipe->schema.keys()) keys.push_back(key.name() + "=");
  } catch (const Error&) {
    // A faulty config is for the command to report, once the line is finished.
  }
  return keys;
}

Words next_words(const Command& command, std::span<const std::string> typed) {
  Words positionals;
  const Argument* awaited = nullptr;  // the option whose value comes next
  for (const std::string& word : typed) {
    if (is_option(word)) {
      const auto option = std::ranges::find(command.arguments, word, &Argument::name);
      awaited = option == command.arguments.end() || std::holds_alternative<bool*>(option->value) ? nullptr : &*option;
    } else if (std::exchange(awaited, nullptr) == nullptr) {
      positionals.push_back(word);
    }
  }
  if (awaited != nullptr) return values_of(*awaited);

  std::size_t place = 0;
  for (const Argument& argument : command.arguments) {
    if (is_option(argument.name)) continue;
    if (argument.name == "SETTING" && command.arguments[0].name == "CONFIG") return keys_of(positionals[0]);
    if (place++ == positionals.size()) return values_of(argument);
  }
  return {};
}

Words candidates(const std::vector<Command>& commands, std::span<const std::string> words) {
  const bool wants_option = words.back().starts_with('-');
  if (words.size() == 1) {
    if (wants_option) return {"--help", "--version"};
    Words names;
    for (const Command& command : commands) names.push_back(command.name);
    return names;
  }
  const auto command = std::ranges::find(commands, words[0], &Command::name);
  if (command == commands.end()) return {};
  return wants_option ? option_names(*command) : next_words(*command, words.subspan(1, words.size() - 2));
}

}  // namespace

Words completions(const std::vector<Command>& commands, std::span<const std::string> words) {
  if (words.empty() || words.back().find('=') != std::string::npos) return {};
  Words found = candidates(commands, words);
  std::erase_if(found, [&](const std::string& word) { return !word.starts_with(words.back()); });
  return found;
}

}  // namespace sonant::apps
