#pragma once

// Tables of numbers, as programs write them and as spreadsheets save them. docs/file-formats.md lists the forms.

#include "formats/cells.hpp"
#include "formats/result.hpp"
#include "formats/text.hpp"

#include <cstddef>
#include <functional>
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
    std::vector<std::string> cells; ///< The names as written.

    [[nodiscard]] bool has(std::string_view name) const;
};

/// Of the first lines of `text`, the one with the most merit. Nothing if none has any.
[[nodiscard]] std::optional<Header> find_header(std::string_view text,
                                                const std::function<int(const Header&)>& merit_of);

/// For a table with no row of names: a header of no length, just before the first row that `is_data`, whose columns are
/// named "column 1" and so on.
[[nodiscard]] std::optional<Header> imply_header(std::string_view text,
                                                 const std::function<bool(std::span<const std::string_view>)>& is_data);

/// Of the first lines of `text`, the one that has the most of `names` as cells. Nothing if none has any.
[[nodiscard]] std::optional<Header> find_header(std::string_view text, std::span<const std::string_view> names);

/// Whether a cell has a word such as "timeout" or "unreachable".
[[nodiscard]] bool tells_of_failure(std::string_view cell);

struct Column {
    std::string_view name;
    bool may_be_blank = false;             ///< A cell may be empty, or a word for that, such as NA. It is read as NaN.
    std::optional<std::size_t> position{}; ///< From 0. With none, the column is found by its name.
    /// For cells that are no plain numbers, such as dates. Where it gives nothing, the cell is read as a number.
    std::function<std::optional<double>(std::string_view)> read{};
};

struct Table {
    std::size_t width = 0;
    std::vector<double> cells;      ///< Row after row, in the order that the columns were asked for.
    std::vector<std::size_t> lines; ///< Where each row is in the file.
    bool unterminated = false;      ///< The last row has no line ending, so it may have been cut short.

    [[nodiscard]] std::size_t rows() const noexcept { return lines.size(); }
    [[nodiscard]] double at(std::size_t row, std::size_t column) const { return cells[row * width + column]; }
};

/// The rows below `header`, which was found in `text`.
[[nodiscard]] Rows rows_below(std::string_view text, const Header& header);

/// Reads `columns` from the rows below `header`, which was found in `text`. There is at least one row. Throws Failure.
[[nodiscard]] Table read_table(std::string_view text, const Header& header, std::span<const Column> columns,
                               std::vector<Warning>& warnings);

} // namespace legato::formats
