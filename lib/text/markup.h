#pragma once

#include <string>
#include <string_view>

namespace sonant {

// Removes the syntax of Markdown and HTML, and keeps the text that it marks. Headings, list items and table rows become
// paragraphs, which a blank line separates. Text in braces is unchanged.
std::string remove_markup(std::string_view text);

}  // namespace sonant
