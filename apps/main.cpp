#include <CLI/CLI.hpp>
#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdio>

#include "command.h"
#include "core/bus_errors.h"
#include "core/log.h"
#include "core/threads.h"
#include "support/completion.h"
#include "train/job.h"
#include "train/stop_signals.h"

namespace sonant::apps {
namespace {

constexpr const char* group_titles[] = {"Training", "Using a model", "Tools"};

void add_argument(CLI::App& parser, const Argument& argument) {
  const auto add = [&]<class T>(T* value) {
    if constexpr (std::is_same_v<T, bool>) {
      return parser.add_flag(argument.name, *value, argument.help);
    } else if constexpr (std::is_same_v<T, fs::path>) {
      // CLI11 would read a path through a stream, which stops at a space.
      return parser
          .add_option_function<std::string>(
              argument.name, [value](const std::string& text) { *value = text; }, argument.help)
          ->type_name("PATH");
    } else if constexpr (std::is_same_v<T, std::vector<fs::path>>) {
      return parser
          .add_option_function<std::vector<std::string>>(
              argument.name, [value](const auto& texts) { value->assign(texts.begin(), texts.end()); }, argument.help)
          ->type_name("PATH");
    } else if constexpr (std::is_same_v<T, std::optional<fs::path>>) {
      const auto set = [value](const CLI::results_t& texts) {
        *value = texts.empty() ? "" : texts[0];
        return true;
      };
      return parser.add_option(argument.name, set, argument.help)->expected(0, 1)->type_name("[PATH]");
    } else if constexpr (std::is_same_v<T, Index>) {
      return parser.add_option(argument.name, *value, argument.help)
          ->capture_default_str()
          ->check(CLI::Range(argument.least, Index{1'000'000'000}));
    } else if constexpr (std::is_same_v<T, std::string> || std::is_same_v<T, double>) {
      return parser.add_option(argument.name, *value, argument.help)->capture_default_str();
    } else {
      return parser.add_option(argument.name, *value, argument.help);
    }
  };
  CLI::Option* option = std::visit(add, argument.value)->required(argument.is_required);
  if (!argument.choices.empty()) option->check(CLI::IsMember(argument.choices));
  // A list of choices is one word, so that it cannot swallow the positional arguments after it.
  if (!argument.choices.empty() && std::holds_alternative<std::vector<std::string>*>(argument.value))
    option->delimiter(',')->allow_extra_args(false);
  // An unset shell variable must not turn --out into the working folder.
  if (std::holds_alternative<fs::path*>(argument.value))
    option->check([](const std::string& text) { return text.empty() ? "the path is empty" : ""; });
}

ExitStatus run(int count, char** words) {
  std::vector<Command> commands = all_commands();
  if (count > 1 && std::string_view(words[1]) == "--complete") {
    for (const std::string& word : completions(commands, std::vector<std::string>(words + 2, words + count)))
      fmt::print("{}\n", word);
    return ExitStatus::done;
  }
  std::ranges::stable_sort(commands, {}, &Command::group);
  CLI::App parser("Sonant checks a corpus, trains a speech model, evaluates it and runs it.", "sonant");
  parser.set_version_flag("--version", "sonant " SONANT_VERSION);
  parser.require_subcommand(0, 1);
  for (const Command& command : commands) {
    CLI::App* subparser =
        parser.add_subcommand(command.name, command.summary)->footer("Example:\n  " + command.example);
    subparser->group(group_titles[static_cast<int>(command.group)]);
    for (const Argument& argument : command.arguments) add_argument(*subparser, argument);
  }
  parser.footer("`sonant COMMAND --help` has each command's options and an example.");
  try {
    parser.parse(count, words);
  } catch (const CLI::Success& request) {
    parser.exit(request);
    return ExitStatus::done;
  } catch (const CLI::ParseError& fault) {
    const auto chosen = parser.get_subcommands();
    if (chosen.empty() && words[1][0] != '-')
      throw UsageError(fmt::format("there is no command '{}'; `sonant --help` lists them", words[1]));
    const bool has_extra_arguments =
        !chosen.empty() && dynamic_cast<const CLI::ExtrasError*>(&fault) != nullptr &&
        std::ranges::none_of(parser.remaining(true), [](const std::string& word) { return word.starts_with('-'); });
    throw UsageError(fmt::format("{}; {}see `sonant {}--help`", fault.what(),
                                 has_extra_arguments ? "put a path or a text that has spaces in quotes, or " : "",
                                 chosen.empty() ? "" : chosen[0]->get_name() + " "));
  }
  for (const Command& command : commands) {
    if (parser.got_subcommand(command.name)) return command.run();
  }
  fmt::print(stderr, "{}", parser.help());
  return ExitStatus::wrong_call;
}

// The next file to be opened would take the descriptor of a closed standard stream, and receive the stream's output.
// The replacements of standard input and output are opened in the opposite direction, so that using them still fails.
void reserve_standard_descriptors() {
  for (const int descriptor : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(descriptor, F_GETFD) < 0) open("/dev/null", descriptor == STDOUT_FILENO ? O_RDONLY : O_WRONLY);
  }
}

// NFS and disk quotas may report a failed write only on close.
void close_standard_output() {
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0 || close(STDOUT_FILENO) != 0)
    throw Error("cannot write to standard output");
}

}  // namespace
}  // namespace sonant::apps

int main(int count, char** words) {
  using namespace sonant;
  // Other commands keep the default signal actions, which run no handler.
  const std::string_view command = count > 1 ? words[1] : "";
  const bool is_training = command == "train" || command == "resume";
  if (is_training) block_stop_signals();
  apps::reserve_standard_descriptors();
  std::signal(SIGXFSZ, SIG_IGN);  // so that a file size limit is an error with a message, as a full disk is
  restart_with_brief_spinning(words);
  limit_threads_to_cpu_quota();
  flush_denormals();
  explain_bus_errors();
  try {
    if (is_training) start_signal_thread();
    const ExitStatus status = apps::run(count, words);
    apps::close_standard_output();
    return static_cast<int>(status);
  } catch (const std::exception& failure) {
    show_status("");
    const Error error = as_error(failure);
    log_error(error.what());
    return static_cast<int>(error.status());
  }
}
