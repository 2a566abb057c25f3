#pragma once

// The pieces of a table: rows into cells, and cells into numbers.

#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

namespace legato::formats {

/// Splits text into rows of cells. A cell in double quotes may hold separators and line breaks.
/// A space as the separator stands for any run of blanks.
class Rows {
public:
    Rows(std::string_view text, char separator, std::size_t first_line) noexcept
        : rest_{text}, separator_{separator}, next_line_{first_line} {}

    /// Moves to the next row that is neither blank nor a `#` comment. False at the end.
    bool next();

    /// Trimmed, and without their outer quotes. Empty cells at the end of the row are left out.
    [[nodiscard]] const std::vector<std::string_view>& cells() const noexcept { return cells_; }
    [[nodiscard]] std::size_t line() const noexcept { return line_; }
    /// The text ended within this row.
    [[nodiscard]] bool unterminated() const noexcept { return unterminated_; }
    /// A quote in this row was never closed, and has swallowed the rest of the text.
    [[nodiscard]] bool open_quote() const noexcept { return open_quote_; }

private:
    void read_row();
    std::string_view read_cell();
    std::string_view read_quoted();
    [[nodiscard]] bool ends_cell(char c) const noexcept;

    std::string_view rest_;
    char separator_;
    std::size_t next_line_, line_ = 0;
    std::vector<std::string_view> cells_;
    bool unterminated_ = false, open_quote_ = false;
};

/// A number written in some locale: 1234.5, 1234,5, 1,234.5, 1.234,5, 1 234,5 or 1'234.5.
struct LocalNumber {
    double value = 0;
    char decimal_mark = 0; ///< '.' or ',', if the cell shows which one its locale uses.
    /// For a cell such as 1,234: its value if the mark groups thousands. `value` takes it for the decimal mark.
    std::optional<double> if_grouped;
};

[[nodiscard]] std::optional<LocalNumber> parse_local_number(std::string_view cell);

} // namespace legato::formats
