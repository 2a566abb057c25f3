#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace legato::test {

/// A path inside the folder of reference values: LEGATO_REFERENCE_DIR, or `shared` beside the checkout.
std::filesystem::path reference_path(const std::string& relative);

/// One row of a CSV file that has a header and no quoting.
struct Row {
    int line = 0;
    std::map<std::string, std::string> cells;

    [[nodiscard]] const std::string& text(const std::string& column) const { return cells.at(column); }
    [[nodiscard]] bool has(const std::string& column) const { return !text(column).empty(); }
    [[nodiscard]] double number(const std::string& column) const { return std::stod(text(column)); }
};

/// Reads a reference table. One with no rows fails the test, since nothing would be checked.
std::vector<Row> read_reference(const std::string& relative);

} // namespace legato::test

/// Skips the test, with the reason, if the reference file or folder is absent.
#define LEGATO_NEED_REFERENCE(relative)                                                                                \
    if (!std::filesystem::exists(::legato::test::reference_path(relative)))                                            \
    GTEST_SKIP() << ::legato::test::reference_path(relative) << " is absent; set LEGATO_REFERENCE_DIR"
