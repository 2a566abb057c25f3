#pragma once

// Tables of numbers, as programs write them and as spreadsheets save them. docs/file-formats.md lists the forms.

#include "formats/result.hpp"
#include "formats/text.hpp"

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace legato::formats {

inline constexpr std::size_t max_rows = 4'000'000;

/// The row of a table that names its columns.
struct Header {
    Line line;
    char separator = ',';
    std::vector<std::string> names; ///< Only their letters and digits, in lower case: "Send (ms)" is "sendms".

    [[nodiscard]] bool has(std::string_view name) const;
};

/// Of the first lines of `text`, the one that has the most of `names` as cells. Nothing if none has any.
[[nodiscard]] std::optional<Header> find_header(std::string_view text, std::span<const std::string_view> names);

struct Column {
    std::string_view name;
    bool may_be_blank = false; ///< A cell may be empty, or a word for that, such as NA. It is read as NaN.
};

struct Table {
    std::size_t width = 0;
    std::vector<double> cells;      ///< Row after row, in the order that the columns were asked for.
    std::vector<std::size_t> lines; ///< Where each row is in the file.
    bool unterminated = false;      ///< The last row has no line ending, so it may have been cut short.

    [[nodiscard]] std::size_t rows() const noexcept { return lines.size(); }
    [[nodiscard]] double at(std::size_t row, std::size_t column) const { return cells[row * width + column]; }
};

/// Reads `columns` from the rows below `header`, which was found in `text`. There is at least one row. Throws Failure.
[[nodiscard]] Table read_table(std::string_view text, const Header& header, std::span<const Column> columns,
                               std::vector<Warning>& warnings);

} // namespace legato::formats
