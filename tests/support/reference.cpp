#include "tests/support/reference.hpp"

#include <cstdlib>
#include <fstream>

namespace legato::test {
namespace {

std::vector<std::string> split(const std::string& line) {
    std::vector<std::string> cells(1);
    for (const char c : line) {
        if (c == ',')
            cells.emplace_back();
        else if (c != '\r')
            cells.back() += c;
    }
    return cells;
}

} // namespace

std::filesystem::path reference_path(const std::string& relative) {
    const char* folder = std::getenv("LEGATO_REFERENCE_DIR");
    return std::filesystem::path{folder != nullptr ? folder : LEGATO_DEFAULT_REFERENCE_DIR} / relative;
}

std::vector<Row> read_reference(const std::string& relative) {
    std::ifstream file{reference_path(relative)};
    std::string line;
    std::getline(file, line);
    const auto columns = split(line);

    std::vector<Row> rows;
    for (int number = 2; std::getline(file, line); ++number) {
        if (line.empty()) continue;
        auto cells = split(line);
        cells.resize(columns.size());
        Row& row = rows.emplace_back(Row{.line = number, .cells = {}});
        for (std::size_t i = 0; i < columns.size(); ++i) row.cells[columns[i]] = cells[i];
    }
    EXPECT_FALSE(rows.empty()) << relative << " has no rows";
    return rows;
}

} // namespace legato::test
