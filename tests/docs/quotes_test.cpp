// The docs quote only code that is compiled, and link only to files that exist.

#include <gtest/gtest.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

namespace {

namespace fs = std::filesystem;
using Lines = std::vector<std::string>;

const fs::path root{LEGATO_ROOT};

Lines read_lines(const fs::path& path) {
    Lines lines;
    std::ifstream file{path};
    for (std::string line; std::getline(file, line);) lines.push_back(line);
    return lines;
}

std::vector<fs::path> pages() {
    std::vector<fs::path> found;
    for (const fs::path& folder : {root, root / "docs"})
        for (const auto& entry : fs::directory_iterator{folder})
            if (entry.path().extension() == ".md") found.push_back(entry.path());
    return found;
}

/// The lines between `// [name]` and `// [/name]`, less the marker's indent.
std::string excerpt(const fs::path& source, const std::string& name) {
    std::string text;
    std::size_t indent = std::string::npos;
    for (const std::string& line : read_lines(source)) {
        if (line.ends_with("// [/" + name + "]")) return text;
        if (indent != std::string::npos)
            text += line.substr(std::min(indent, line.size())) + '\n';
        else if (line.ends_with("// [" + name + "]"))
            indent = line.find("//");
    }
    return "(no such markers)";
}

TEST(Docs, EachCodeBlockIsACopyOfCompiledCode) {
    int blocks = 0;
    for (const fs::path& page : pages()) {
        const Lines lines = read_lines(page);
        for (std::size_t i = 1; i < lines.size(); ++i) {
            if (lines[i] != "```c" && lines[i] != "```cpp" && lines[i] != "```c++") continue;
            SCOPED_TRACE(page.string() + ":" + std::to_string(i + 1));
            const std::string& marker = lines[i - 1];
            const std::size_t hash = marker.find('#');
            ASSERT_TRUE(marker.starts_with("<!-- ") && marker.ends_with(" -->") && hash != std::string::npos)
                << "the line before a code block must name its source";

            std::string quoted;
            while (++i < lines.size() && lines[i] != "```") quoted += lines[i] + '\n';
            EXPECT_EQ(quoted,
                      excerpt(root / marker.substr(5, hash - 5), marker.substr(hash + 1, marker.size() - hash - 5)));
            ++blocks;
        }
    }
    EXPECT_GT(blocks, 0);
}

TEST(Docs, EachLinkLeadsToAFile) {
    for (const fs::path& page : pages())
        for (const std::string& line : read_lines(page))
            for (std::size_t at = line.find("]("); at != std::string::npos; at = line.find("](", at + 1)) {
                const std::string target = line.substr(at + 2, line.find_first_of("#)", at) - at - 2);
                const bool is_code = target.find_first_of(" &,") != std::string::npos; // A lambda's parameters.
                if (is_code || target.starts_with("http")) continue;
                EXPECT_TRUE(fs::exists(page.parent_path() / target)) << page << " links to " << target;
            }
}

} // namespace
