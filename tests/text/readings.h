#pragma once

#include <string>

#include "io/message_of.h"
#include "text/frontend.h"

namespace sonant::test {

inline std::string joined(const Reading& reading, std::string_view separator = "") {
  std::string text;
  for (const std::string& symbol : reading.symbols) text.append(text.empty() ? "" : separator).append(symbol);
  return text;
}

// The reading of a transcript, with the symbols concatenated.
inline std::string read_transcript(const TextFrontend& frontend, std::string_view text) {
  return joined(frontend.read_transcript(text));
}

// A frontend as a model of Sonant 0.1.0 stores it.
inline TextFrontend make_version_1_frontend(const TextSettings& settings = {}) {
  Tables tables = TextFrontend(settings).tables();
  tables.erase("text_normalization");
  return TextFrontend::restore(tables);
}

inline std::string fault_of(const TextFrontend& frontend, std::string_view text) {
  return message_of<TextError>([&] { frontend.encode(text); });
}

}  // namespace sonant::test
