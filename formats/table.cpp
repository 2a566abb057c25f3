#include "formats/table.hpp"

#include "formats/number.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <limits>

namespace legato::formats {
namespace {

constexpr std::size_t max_lines_above_header = 200;
constexpr std::array separators{',', ';', '\t', '|', ' '};

std::string simplified(std::string_view name) {
    std::string simple = lower_case(name);
    std::erase_if(simple, [](char c) { return (c < 'a' || c > 'z') && (c < '0' || c > '9'); });
    return simple;
}

bool means_blank(std::string_view cell) {
    constexpr std::array<std::string_view, 15> words{"",    "-",    "\u2013", "\u2014", "na",  "n/a",  "#n/a", "-nan",
                                                     "nan", "null", "none",   "*",      "\\n", "lost", "loss"};
    return std::ranges::find(words, lower_case(cell)) != words.end() || tells_of_failure(cell);
}

std::size_t position_of(const Header& header, std::string_view name) {
    const std::string simple = simplified(name);
    const auto count = std::ranges::count(header.names, simple);
    if (count == 0)
        fail(header.line.number, fmt::format("the header {} has no column {}", excerpt(header.line.text), name));
    if (count > 1) fail(header.line.number, fmt::format("the header has {} columns named {}; keep one", count, name));
    return static_cast<std::size_t>(std::ranges::find(header.names, simple) - header.names.begin());
}

Header header_of(Line line, char separator, std::vector<std::string> cells) {
    Header header{.line = line, .separator = separator, .names = {}, .cells = std::move(cells)};
    for (const std::string& cell : header.cells) header.names.push_back(simplified(cell));
    return header;
}

class TableReader {
public:
    TableReader(std::string_view text, const Header& header, std::span<const Column> columns)
        : header_{header}, columns_{columns}, first_{rows_below(text, header)}, rows_{first_} {
        for (const Column& column : columns)
            positions_.push_back(column.position ? *column.position : position_of(header, column.name));
    }

    Table read(std::vector<Warning>& warnings) {
        Table table;
        table.width = columns_.size();
        while (rows_.next()) {
            if (rows_.open_quote()) fail(rows_.line(), "a quote opens in this row and is never closed");
            if (repeats_header()) continue;
            if (cut_short() && table.rows() > 0) {
                warnings.push_back({{}, rows_.line(), "the file ends in the middle of this row, which was left out"});
                break;
            }
            check_shape(table);
            for (std::size_t column = 0; column < columns_.size(); ++column) table.cells.push_back(number(column));
            table.lines.push_back(rows_.line());
            table.unterminated = rows_.unterminated();
        }
        if (table.rows() == 0) fail(header_.line.number, "there are no rows below the header");
        return table;
    }

private:
    [[nodiscard]] std::string_view cell(const Rows& rows, std::size_t column) const {
        return positions_[column] < rows.cells().size() ? rows.cells()[positions_[column]] : std::string_view{};
    }

    [[nodiscard]] bool repeats_header() const {
        const std::string_view first = cell(rows_, 0);
        if (first.empty() || parse_number(first)) return false;
        const std::string& name = header_.names[positions_[0]];
        return name.empty() ? first == header_.cells[positions_[0]] : simplified(first) == name;
    }

    [[nodiscard]] bool cut_short() const {
        if (!rows_.unterminated() || !parse_local_number(rows_.cells().front())) return false;
        for (std::size_t column = 0; column < columns_.size(); ++column) {
            if (positions_[column] >= rows_.cells().size() && !columns_[column].may_be_blank) return true;
        }
        return false;
    }

    void check_shape(const Table& table) const {
        if (table.rows() == max_rows) fail(rows_.line(), fmt::format("too many rows: the limit is {}", max_rows));
        if (rows_.cells().size() <= header_.names.size()) return;
        fail(rows_.line(),
             fmt::format("this row has {} cells, but the header has {}{}", rows_.cells().size(), header_.names.size(),
                         header_.separator == ',' ? "; with decimal commas, separate the cells by semicolons" : ""));
    }

    double number(std::size_t column) {
        const std::string_view text = cell(rows_, column);
        const std::string_view name = columns_[column].name;
        if (const auto& read = columns_[column].read) {
            if (const auto value = read(text)) return *value;
        }
        if (header_.separator == ',') {
            if (const auto plain = parse_number(text)) return *plain;
        }
        const auto local = parse_local_number(text);
        if (!local) {
            if (columns_[column].may_be_blank && means_blank(text)) return std::numeric_limits<double>::quiet_NaN();
            fail(rows_.line(), text.empty() ? fmt::format("{} is empty", name)
                                            : fmt::format("{} is {}, which is not a number", name, excerpt(text)));
        }
        if (!local->if_grouped) return local->value;

        if (!locale_) locale_ = survey();
        const bool point = text.find('.') != std::string_view::npos;
        if (locale_->point != locale_->comma) return point == locale_->point ? local->value : *local->if_grouped;
        if (!locale_->point && locale_->ungrouped) return local->value;
        fail(rows_.line(), fmt::format("{} is {}, which may mean {} or {}; save the table with one decimal mark and no "
                                       "thousands separators",
                                       name, excerpt(text), local->value, *local->if_grouped));
    }

    /// What the unambiguous cells show of how the table writes numbers.
    struct Locale {
        bool point = false, comma = false; ///< Seen as the decimal mark.
        bool ungrouped = false;            ///< A thousand or more was written with no separator.
    };

    [[nodiscard]] Locale survey() const {
        Locale locale;
        Rows rows = first_;
        for (std::size_t count = 0; count < max_rows && rows.next(); ++count) {
            for (std::size_t column = 0; column < columns_.size(); ++column) {
                const auto local = parse_local_number(cell(rows, column));
                locale.point = locale.point || (local && local->decimal_mark == '.');
                locale.comma = locale.comma || (local && local->decimal_mark == ',');
                locale.ungrouped = locale.ungrouped || parse_integer(cell(rows, column)).value_or(0) >= 1000;
            }
        }
        return locale;
    }

    const Header& header_;
    std::span<const Column> columns_;
    std::vector<std::size_t> positions_;
    Rows first_, rows_;
    std::optional<Locale> locale_;
};

} // namespace

bool Header::has(std::string_view name) const { return std::ranges::find(names, simplified(name)) != names.end(); }

bool tells_of_failure(std::string_view cell) {
    constexpr std::array<std::string_view, 9> words{"timeout", "timedout",   "unreach", "fail", "error",
                                                    "noreply", "noresponse", "expired", "lost"};
    const std::string simple = simplified(cell);
    return std::ranges::any_of(words, [&](std::string_view word) { return simple.find(word) != std::string::npos; });
}

std::optional<Header> find_header(std::string_view text, const std::function<int(const Header&)>& merit_of) {
    std::optional<Header> best;
    int most = 0;
    Lines lines{text};
    for (auto line = lines.next(); line && line->number <= max_lines_above_header; line = lines.next()) {
        const bool commented = line->text.starts_with('#') && line->text.find_first_of(",;\t|") != 1;
        for (const char separator : separators) {
            // A first column that is named "#" keeps its place, as an empty name.
            Rows rows{line->text.substr(line->text.starts_with('#') ? 1 : 0), separator, 0};
            if (!rows.next()) continue;
            Header header = header_of(*line, separator, {rows.cells().begin(), rows.cells().end()});
            // A title or a comment may mention the columns, so a real row of names counts for more.
            const int merit = 3 * merit_of(header) - (separator == ' ' ? 1 : 0) - (commented ? 1 : 0);
            if (merit > most) {
                most = merit;
                best = std::move(header);
            }
        }
    }
    return best;
}

std::optional<Header> find_header(std::string_view text, std::span<const std::string_view> names) {
    return find_header(text, [&](const Header& header) {
        return static_cast<int>(std::ranges::count_if(names, [&](std::string_view name) { return header.has(name); }));
    });
}

std::optional<Header> imply_header(std::string_view text,
                                   const std::function<bool(std::span<const std::string_view>)>& is_data) {
    Lines lines{text};
    for (auto line = lines.next(); line && line->number <= max_lines_above_header; line = lines.next()) {
        // A comma comes late, since it may be a decimal mark.
        for (const char separator : {';', '\t', '|', ',', ' '}) {
            Rows rows{line->text, separator, 0};
            if (line->text.find(separator) == std::string_view::npos && separator != ' ') continue;
            if (!rows.next() || !is_data(rows.cells())) continue;
            // The first row may end in empty cells, which are not counted.
            const auto marks = separator == ' ' ? 0 : std::ranges::count(line->text, separator);
            std::vector<std::string> cells(std::max(rows.cells().size(), static_cast<std::size_t>(marks) + 1));
            for (std::size_t i = 0; i < cells.size(); ++i) cells[i] = fmt::format("column {}", i + 1);
            return header_of({line->text.substr(0, 0), line->number}, separator, std::move(cells));
        }
    }
    return std::nullopt;
}

Rows rows_below(std::string_view text, const Header& header) {
    const auto start = static_cast<std::size_t>(header.line.text.data() - text.data());
    return {text.substr(start + header.line.text.size()), header.separator, header.line.number};
}

Table read_table(std::string_view text, const Header& header, std::span<const Column> columns,
                 std::vector<Warning>& warnings) {
    return TableReader{text, header, columns}.read(warnings);
}

} // namespace legato::formats
