#pragma once

// Users' text stays text. Each function also replaces bytes that are not UTF-8.

#include <string>
#include <string_view>

namespace legato::tool {

/// For the content of an HTML or SVG element, or a quoted attribute.
[[nodiscard]] std::string escape_html(std::string_view text);

/// A whole JSON document, changed so that it means the same and cannot end the script element around it.
[[nodiscard]] std::string escape_script_json(std::string_view json);

/// One cell of text, quoted if need be. A spreadsheet will not take it for a formula. Not for numbers.
[[nodiscard]] std::string escape_csv(std::string_view text);

/// For one line of a terminal: control characters, line breaks and bidirectional overrides become `\x1b` or `\u202e`.
[[nodiscard]] std::string escape_terminal(std::string_view text);

} // namespace legato::tool
