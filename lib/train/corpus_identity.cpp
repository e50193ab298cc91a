#include "train/corpus_identity.h"

#include <fmt/format.h>

#include <cstring>
#include <vector>

#include "core/wording.h"

namespace sonant {

// Each item is its hash, then its id, then a zero byte.
std::string encode_identity(const CorpusIdentity& identity) {
  std::string bytes;
  for (const auto& [id, hash] : identity) bytes.append(bytes_of(std::span(&hash, 1))).append(id).push_back('\0');
  return bytes;
}

CorpusIdentity decode_identity(std::string_view bytes) {
  CorpusIdentity identity;
  for (std::size_t end = 0; (end = bytes.find('\0', sizeof(Hash))) != std::string_view::npos;
       bytes.remove_prefix(end + 1)) {
    std::memcpy(&identity[std::string(bytes.substr(sizeof(Hash), end - sizeof(Hash)))], bytes.data(), sizeof(Hash));
  }
  return identity;
}

std::string difference(const CorpusIdentity& before, const CorpusIdentity& now) {
  constexpr std::size_t shown = 3;
  std::map<std::string, std::vector<std::string>> ids;
  for (const auto& [id, hash] : now) {
    const auto old = before.find(id);
    if (old == before.end() || old->second != hash) ids[old == before.end() ? "added" : "changed"].push_back(id);
  }
  for (const auto& item : before) {
    if (!now.contains(item.first)) ids["removed"].push_back(item.first);
  }
  std::vector<std::string> parts;
  for (const auto& [change, changed] : ids) {
    parts.push_back(fmt::format("{} {} ({}{})", counted(std::ssize(changed), "item"), change,
                                fmt::join(std::span(changed).first(std::min(changed.size(), shown)), ", "),
                                changed.size() > shown ? ", ..." : ""));
  }
  return fmt::format("{}", fmt::join(parts, "; "));
}

}  // namespace sonant
