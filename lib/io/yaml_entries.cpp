#include "io/yaml_entries.h"

#include <fmt/core.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <map>
#include <set>
#include <sstream>
#include <utility>

#include "core/error.h"
#include "io/lfs_pointer.h"
#include "io/scalars.h"
#include "io/text_file.h"

namespace sonant {
namespace {

constexpr int deepest_nesting = 16;
constexpr int most_keys = 2000;
constexpr int max_document_count = 16;
constexpr std::size_t largest_expanded_bytes = 4 * largest_yaml_bytes;

[[noreturn]] void refuse(const YAML::Mark& mark, const std::string& problem) { throw YAML::Exception(mark, problem); }

void check_depth(int depth, const YAML::Mark& mark) {
  if (depth > deepest_nesting)
    refuse(mark, fmt::format("nested more than {} levels deep; flatten it", deepest_nesting));
}

// Rejects what yaml-cpp would ignore or recurse into, and records which anchors are used.
class ShapeCheck : public YAML::EventHandler {
 public:
  void OnDocumentStart(const YAML::Mark& mark) override {
    document_mark_ = mark;
    // After stray text such as a comma, yaml-cpp reports empty documents without end.
    if (++document_count_ > max_document_count) reject_document();
  }
  void OnDocumentEnd() override {}
  void OnNull(const YAML::Mark&, YAML::anchor_t) override {}
  void OnAlias(const YAML::Mark&, YAML::anchor_t anchor) override { aliased_offsets.insert(anchor_offsets_[anchor]); }
  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor, const std::string&) override {
    if (tag.size() > 1 && tag.starts_with('!'))
      refuse(mark, "tags are not supported; quote a value that starts with !");
    start_node(mark, anchor);
  }
  void OnSequenceStart(const YAML::Mark& mark, const std::string&, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value) override {
    start_node(mark, anchor);
    check_depth(++depth_, mark);
  }
  void OnSequenceEnd() override { --depth_; }
  void OnMapStart(const YAML::Mark& mark, const std::string&, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value) override {
    start_node(mark, anchor);
    check_depth(++depth_, mark);
  }
  void OnMapEnd() override { --depth_; }

  std::set<int> aliased_offsets;  // The offset in the text of each node that an alias refers to.

 private:
  [[noreturn]] void reject_document() const {
    refuse(document_mark_, "a second document starts here; remove the --- or the stray text");
  }

  void start_node(const YAML::Mark& mark, YAML::anchor_t anchor) {
    if (depth_ == 0 && std::exchange(has_content_, true)) reject_document();
    if (anchor != YAML::NullAnchor) anchor_offsets_[anchor] = mark.pos;
  }

  std::map<YAML::anchor_t, int> anchor_offsets_;
  YAML::Mark document_mark_;
  int document_count_ = 0;
  int depth_ = 0;
  bool has_content_ = false;
};

struct Document {
  YAML::Node root;
  std::set<int> aliased_offsets;
};

// Ignores empty documents, such as the one that a trailing --- starts.
Document load_one_document(const std::string& yaml) {
  try {
    std::istringstream stream(yaml);
    YAML::Parser parser(stream);
    ShapeCheck check;
    while (parser.HandleNextDocument(check)) continue;
    for (const YAML::Node& root : YAML::LoadAll(yaml)) {
      if (!root.IsNull()) return {root, std::move(check.aliased_offsets)};
    }
    return {};
  } catch (const YAML::ParserException& fault) {
    refuse(fault.mark, fmt::format("not valid YAML ({}); check the indentation, quotes and brackets up to here",
                                   excerpt(fault.msg)));
  }
}

// Text from a web page or a word processor has no-break spaces. They are replaced in the indentation and after the key.
void replace_no_break_spaces(std::string& line) {
  constexpr std::string_view no_break_space = "\u00A0";
  for (std::size_t index = 0; (index = line.find(no_break_space)) != line.npos;) {
    const std::string_view before = trimmed(std::string_view(line).substr(0, index));
    if (!before.empty() && before.find(':') != before.size() - 1) return;
    line.replace(index, no_break_space.size(), " ");
  }
}

// Keeps the line numbers. The last newline goes too, since after one yaml-cpp accepts a quote that is never closed.
std::string without_editor_marks(std::string_view yaml) {
  if (yaml.starts_with("\xEF\xBB\xBF")) yaml.remove_prefix(3);
  std::string clean;
  for (YAML::Mark mark; !yaml.empty(); ++mark.line) {
    std::string line(take_line(yaml));
    if (line.find('\0') != std::string::npos) refuse(mark, "this is not UTF-8 text; give a YAML file saved as UTF-8");
    if (line.starts_with("```")) line.clear();  // a Markdown code fence
    replace_no_break_spaces(line);
    line.erase(line.find_last_not_of(" \t") + 1);
    const std::size_t indent = line.find_first_not_of(" \t");
    if (line.find('\t') < indent) {
      if (line[indent] != '#') refuse(mark, "the line is indented with a tab; YAML needs spaces");
      line.clear();
    }
    clean += line + '\n';
  }
  return clean.erase(clean.find_last_not_of('\n') + 1);
}

// Aliases let a small text stand for a huge tree, so the walk is on a budget.
class Flattener {
 public:
  Flattener(std::string source_name, fs::path base) : source_name_(std::move(source_name)), base_(std::move(base)) {}

  std::vector<std::string> items_of(const YAML::Node& list, const YAML::Mark& mark, const std::string& name) {
    std::vector<std::string> items;
    for (const YAML::Node& item : list) {
      if (!item.IsScalar()) {
        refuse(mark, fmt::format("an item of {} is {}; a list holds plain values, such as [a, b]", excerpt(name),
                                 item.IsMap()        ? "a map"
                                 : item.IsSequence() ? "a list"
                                                     : "empty"));
      }
      items.push_back(charged(item.Scalar(), mark));
    }
    return items;
  }

  std::vector<ConfigEntry> flatten(const Document& document) {
    aliased_offsets_ = document.aliased_offsets;
    return flatten_map(document.root, {});
  }

 private:
  struct MapContext {
    std::string prefix;  // empty, or ends in a dot
    int depth = 1;
    bool is_in_alias = false, defines_anchor = false;
  };

  // `mark` is that of the key of `value`.
  MapContext enter_value(MapContext context, const YAML::Node& value, const YAML::Mark& mark) const {
    ++context.depth;
    context.is_in_alias |= value.Mark().pos < mark.pos;
    context.defines_anchor |= !context.is_in_alias && aliased_offsets_.contains(value.Mark().pos);
    return context;
  }

  void count_key(const YAML::Mark& mark) {
    if (++keys_ > most_keys) refuse(mark, fmt::format("more than {} keys, counting aliases; remove some", most_keys));
  }

  std::vector<ConfigEntry> flatten_map(const YAML::Node& map, const MapContext& context) {
    check_depth(context.depth, map.Mark());
    std::vector<ConfigEntry> entries;
    std::vector<std::pair<YAML::Node, YAML::Mark>> merged_maps;
    std::set<std::string> defined_keys;
    for (const auto& pair : map) {
      const YAML::Mark mark = pair.first.Mark();
      if (!pair.first.IsScalar()) refuse(mark, "a key must be a word, as in `batch_size: 8`");
      count_key(mark);
      const YAML::Node& value = pair.second;
      if (pair.first.Scalar() == "<<") {
        if (!value.IsSequence()) merged_maps.emplace_back(value, mark);
        for (std::size_t index = 0; value.IsSequence() && index < value.size(); ++index)
          merged_maps.emplace_back(value[index], mark);
        continue;
      }
      const std::string key = charged(context.prefix + pair.first.Scalar(), mark);
      defined_keys.insert(key);
      MapContext value_context = enter_value(context, value, mark);
      if (value.IsMap() && value.size() > 0) {
        value_context.prefix = key + ".";
        entries.append_range(flatten_map(value, value_context));
        continue;
      }
      ConfigEntry entry{key,
                        {},
                        value.IsSequence(),
                        fmt::format("{}:{}", source_name_, mark.line + 1),
                        base_,
                        value_context.defines_anchor};
      if (value.IsSequence()) entry.items = items_of(value, mark, key);
      if (value.IsScalar()) entry.items = {charged(value.Scalar(), mark)};
      entries.push_back(std::move(entry));
    }
    for (const auto& [source, mark] : merged_maps) {
      if (!source.IsMap()) refuse(mark, "the value of << must be a map or a list of maps, as in `<<: *defaults`");
      count_key(mark);
      MapContext source_context = enter_value(context, source, mark);
      source_context.defines_anchor = context.defines_anchor;
      merge_entries(flatten_map(source, source_context), context.prefix, defined_keys, entries);
    }
    return entries;
  }

  // As YAML defines it, a map's own keys override merged ones, an earlier merged map overrides a later one, and a key
  // is overridden together with everything nested in it.
  static void merge_entries(std::vector<ConfigEntry> merged, const std::string& prefix,
                            std::set<std::string>& defined_keys, std::vector<ConfigEntry>& entries) {
    const auto get_direct_key = [&](const std::string& key) { return key.substr(0, key.find('.', prefix.size())); };
    std::erase_if(merged, [&](const ConfigEntry& entry) {
      return defined_keys.contains(get_direct_key(entry.key)) ||
             std::ranges::contains(entries, entry.key, &ConfigEntry::key);
    });
    for (const ConfigEntry& entry : merged) defined_keys.insert(get_direct_key(entry.key));
    entries.append_range(merged);
  }

  std::string charged(std::string text, const YAML::Mark& mark) {
    bytes_ += text.size() + 1;
    if (bytes_ > largest_expanded_bytes) {
      refuse(mark,
             fmt::format("more than {} KiB of settings, counting aliases; remove some", largest_expanded_bytes >> 10));
    }
    return text;
  }

  std::string source_name_;
  fs::path base_;
  std::set<int> aliased_offsets_;
  int keys_ = 0;
  std::size_t bytes_ = 0;
};

}  // namespace

std::vector<ConfigEntry> read_yaml_entries(std::string_view yaml, const std::string& source_name,
                                           const fs::path& base) {
  if (yaml.size() > largest_yaml_bytes) {
    throw UsageError(fmt::format("{}: larger than {} KiB, so not settings; give a recipe's YAML file", source_name,
                                 largest_yaml_bytes >> 10));
  }
  if (is_lfs_pointer(yaml))
    throw UsageError(fmt::format("{}: {}; {}", source_name, lfs_pointer_problem, lfs_pointer_fix));
  try {
    const Document document =
        load_one_document(without_editor_marks(transcode_to_utf8(yaml).value_or(std::string(yaml))));
    const YAML::Node& top = document.root;
    if (top.IsNull()) throw UsageError(source_name + ": it is empty; write settings as `key: value`, one on each line");
    if (!top.IsMap())
      refuse(top.Mark(), "the top level is not a map; write settings as `key: value`, one on each line");
    return Flattener(source_name, base).flatten(document);
  } catch (const YAML::Exception& fault) {
    throw UsageError(fmt::format("{}:{}: {}", source_name, fault.mark.line + 1, fault.msg));
  }
}

std::vector<std::string> read_yaml_list(const std::string& yaml, const std::string& place) {
  try {
    const YAML::Node list = load_one_document(yaml).root;
    if (!list.IsSequence()) refuse(list.Mark(), "not a list");
    return Flattener(place, {}).items_of(list, list.Mark(), yaml);
  } catch (const YAML::Exception&) {
    throw UsageError(fmt::format("{}: {} is not a list of plain values; write [a, b], with quotes around odd items",
                                 place, excerpt(yaml)));
  }
}

}  // namespace sonant
