#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace legato::tool {

/// The content of a file in tool/web, such as "lab/lab.css". The build puts these files in the program.
[[nodiscard]] std::string_view web_file(std::string_view name);

/// A report that is one HTML file and loads nothing.
struct Page {
    std::string title; ///< Plain text.
    std::string body;  ///< HTML, which is trusted.
    std::string data;  ///< JSON, which scripts get from `pageData()`.
    /// Files in tool/web. They follow base.css.
    std::vector<std::string_view> styles;
    /// Files in tool/web, each after those that it imports. They follow base.js, and are joined into one module with
    /// their imports removed, so no two may declare the same name at the top level.
    std::vector<std::string_view> scripts;
};

[[nodiscard]] std::string to_html(const Page& page);

} // namespace legato::tool
