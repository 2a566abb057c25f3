#include "tool/page.hpp"

#include "formats/text.hpp"
#include "tool/escape.hpp"

#include <fmt/format.h>

namespace legato::tool {
namespace {

std::string without_imports(std::string_view script) {
    std::string result;
    bool in_import = false;
    formats::Lines lines{script};
    while (const auto line = lines.next()) {
        in_import = in_import || line->text.starts_with("import ");
        if (!in_import) result.append(line->text).push_back('\n');
        if (line->text.ends_with(';')) in_import = false;
    }
    return result;
}

} // namespace

std::string to_html(const Page& page) {
    std::string style{web_file("base.css")};
    for (const std::string_view name : page.styles) style += web_file(name);
    std::string script{web_file("base.js")};
    for (const std::string_view name : page.scripts) script += without_imports(web_file(name));
    return fmt::format(fmt::runtime(web_file("shell.html")), fmt::arg("title", escape_html(page.title)),
                       fmt::arg("style", style), fmt::arg("body", page.body), fmt::arg("version", LEGATO_VERSION),
                       fmt::arg("data", escape_script_json(page.data)), fmt::arg("script", script));
}

} // namespace legato::tool
