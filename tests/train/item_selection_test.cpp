#include "train/item_selection.h"

#include <gtest/gtest.h>

#include "data/transcribed_corpus.h"

namespace sonant::test {
namespace {

struct Item {
  Utterance utterance;
  Index frames = 0;
};

std::vector<Item> make_items(std::string_view ids) {
  std::vector<Item> items;
  for (const char id : ids) items.push_back({{.id = {id}}, id});
  return items;
}

std::string join_ids(const std::vector<Item>& items) {
  std::string ids;
  for (const Item& item : items) ids += item.utterance.id;
  return ids;
}

TEST(ItemSelection, SpreadCoversSplitInAnyOrder) {
  for (const char* ids : {"abcdefghi", "ihgabcfed"})
    EXPECT_EQ(join_ids(move_spread_to_front(make_items(ids), 3)).substr(0, 3), "adg");
  EXPECT_EQ(join_ids(move_spread_to_front(make_items("ba"), 3)), "ab");
}

TEST(ItemSelection, SelectsLongestItems) { EXPECT_EQ(join_ids(select_longest(make_items("bdac"), 2)), "dc"); }

}  // namespace
}  // namespace sonant::test
