#pragma once

#include <map>
#include <string>
#include <string_view>

#include "io/hash.h"

namespace sonant {

// What a run trains and validates on: each item's id, which holds no absolute path, and the hash of its contents.
using CorpusIdentity = std::map<std::string, Hash>;

std::string encode_identity(const CorpusIdentity& identity);
CorpusIdentity decode_identity(std::string_view bytes);

// "2 items added (a, b); 1 item changed (c)", or nothing if they are the same.
std::string difference(const CorpusIdentity& before, const CorpusIdentity& now);

}  // namespace sonant
