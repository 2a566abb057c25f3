#include "formats/motion.hpp"

#include "formats/gzip.hpp"
#include "formats/number.hpp"
#include "formats/table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <utility>

namespace legato::formats {
namespace {

constexpr std::array<std::string_view, 8> motion_columns{"t_ms", "x", "y", "z", "qx", "qy", "qz", "qw"};
/// Further out, a float is coarser than 6 cm.
constexpr double max_coordinate = 1e6;

/// The same columns as TUM and EuRoC name them, in the form of Header::names.
constexpr std::array<std::array<std::string_view, 4>, 8> other_names{{
    {},
    {"tx", "px", "prsrx", "prsrxm"},
    {"ty", "py", "prsry", "prsrym"},
    {"tz", "pz", "prsrz", "prsrzm"},
    {"qrsx"},
    {"qrsy"},
    {"qrsz"},
    {"qrsw"},
}};

/// Where one of `motion_columns` is, by another name.
std::optional<std::size_t> find_by_other_name(const Header& header, std::size_t column) {
    if (header.has(motion_columns[column])) return std::nullopt;
    for (std::size_t i = 0; i < header.names.size(); ++i) {
        const bool is_time = column == 0 && ColumnName{header.cells[i]}.merit_as_time() > 0;
        if (is_time || (!header.names[i].empty() && std::ranges::count(other_names[column], header.names[i]) > 0))
            return i;
    }
    return std::nullopt;
}

bool has_column(const Header& header, std::size_t column) {
    return header.has(motion_columns[column]) || find_by_other_name(header, column);
}

/// The columns to read: the time, two or three coordinates, and the rotation if any part of it is there.
std::vector<Column> columns_of(const Header& header) {
    const bool rotates =
        has_column(header, 4) || has_column(header, 5) || has_column(header, 6) || has_column(header, 7);
    std::vector<Column> columns;
    for (std::size_t i = 0; i < (rotates ? 8U : has_column(header, 3) ? 4U : 3U); ++i) {
        const auto position = find_by_other_name(header, i);
        columns.push_back({position ? std::string_view{header.cells[*position]} : motion_columns[i], false, position});
    }
    return columns;
}

/// SLAM tools write TUM's eight columns with no header.
std::optional<Header> imply_tum_header(std::string_view head, Motion& motion) {
    auto header = imply_header(head, [](std::span<const std::string_view> cells) {
        return cells.size() == motion_columns.size() &&
               std::ranges::all_of(cells, [](std::string_view cell) { return parse_number(cell).has_value(); });
    });
    // With commas, it could as well be EuRoC's order, which has qw first.
    if (!header || (header->separator != ' ' && header->separator != '\t')) return std::nullopt;
    header->names = header->cells = {"timestamp", "tx", "ty", "tz", "qx", "qy", "qz", "qw"};
    motion.assumptions.emplace_back("with no header, the columns are TUM's: timestamp tx ty tz qx qy qz qw");
    return header;
}

Header header_of_motion(std::string_view text, Motion& motion) {
    const std::string_view head = text.substr(0, mebibyte / 16);
    auto header = find_header(head, [](const Header& row) {
        int found = 0;
        for (std::size_t column = 1; column < motion_columns.size(); ++column) found += has_column(row, column) ? 2 : 0;
        return found + (row.has("t_ms") ? 2 : found > 0 && has_column(row, 0) ? 1 : 0);
    });
    if (!header) header = imply_tum_header(head, motion);
    if (!header) {
        fail("not a motion: expected a table with the header t_ms,x,y,z,qx,qy,qz,qw, or only t_ms,x,y, or a trajectory "
             "of TUM or EuRoC");
    }
    return *std::move(header);
}

TimeUnit unit_of_times(const Header& header, std::string_view column, double first, std::optional<TimeUnit> given,
                       Motion& motion) {
    if (given) return *given;
    if (const auto named = ColumnName{column}.unit) return *named;
    auto unit = unit_of_unix_time(first);
    if (!unit && header.has("tx")) unit = TimeUnit::seconds;
    if (!unit && header.has("q_RS_w")) unit = TimeUnit::nanoseconds;
    if (!unit)
        fail(header.line.number,
             fmt::format("{} has no unit; give --motion-time-unit s, ms, us or ns", excerpt(column)));
    motion.assumptions.push_back(
        fmt::format("{} is in {}; if not, give --motion-time-unit", excerpt(column), to_string(*unit)));
    return *unit;
}

Pose pose_at(const Table& table, std::size_t row) {
    const auto coordinate = [&](std::size_t column) {
        const double value = column < table.width ? table.at(row, column) : 0;
        if (std::abs(value) > max_coordinate) {
            fail(table.lines[row], fmt::format("{} is {:g}; positions are metres, within {:.0f} of the origin",
                                               motion_columns[column], value, max_coordinate));
        }
        return static_cast<float>(value);
    };
    Pose pose{.position = {coordinate(1), coordinate(2), coordinate(3)}};
    if (table.width < motion_columns.size()) return pose;

    const double length =
        std::hypot(std::hypot(table.at(row, 4), table.at(row, 5)), table.at(row, 6), table.at(row, 7));
    if (!(std::abs(length - 1) <= 0.1)) {
        fail(table.lines[row],
             fmt::format("qx, qy, qz and qw are not a unit quaternion: its length is {:.3g}", length));
    }
    const auto part = [&](std::size_t column) { return static_cast<float>(table.at(row, column) / length); };
    pose.rotation = {part(4), part(5), part(6), part(7)};
    return pose;
}

void add_keyframes(const Table& table, TimeUnit unit, Motion& motion) {
    std::vector<std::size_t> order(table.rows());
    std::iota(order.begin(), order.end(), std::size_t{0});
    std::ranges::sort(order, {}, [&](std::size_t row) { return std::pair{table.at(row, 0), row}; });
    bool warned = false;
    for (const std::size_t row : order) {
        const std::chrono::duration<double, std::milli> time{(table.at(row, 0) - table.at(order.front(), 0)) *
                                                             in_milliseconds(unit)};
        if (time > max_motion_duration) {
            fail(table.lines[row],
                 fmt::format(
                     "the motion is too long: the limit is {} hours. Are its times {}? If not, give --motion-time-unit",
                     max_motion_duration.count(), to_string(unit)));
        }
        const Keyframe keyframe{std::chrono::round<std::chrono::microseconds>(time), pose_at(table, row)};
        if (motion.keyframes.empty() || keyframe.time > motion.keyframes.back().time) {
            motion.keyframes.push_back(keyframe);
        } else if (keyframe != motion.keyframes.back() && !std::exchange(warned, true)) {
            motion.warnings.push_back({{},
                                       table.lines[row],
                                       "another row has the same time; only the first of such rows "
                                       "is used. A motion is the path of one thing"});
        }
    }
    if (motion.keyframes.size() < 2) fail("a motion needs at least two rows, at different times");
}

} // namespace

Result<Motion> parse_motion(std::string_view bytes, std::string_view name, std::optional<TimeUnit> time_unit) {
    return reading(name, [&] {
        std::string unpacked;
        if (is_gzip(bytes)) bytes = unpacked = gunzip(bytes, max_motion_bytes);
        require_text(bytes);
        const std::string text = decode_text(bytes);
        Motion motion;
        motion.name = short_name(name);
        const Header header = header_of_motion(text, motion);
        const std::vector<Column> columns = columns_of(header);
        const Table table = read_table(text, header, columns, motion.warnings);
        add_keyframes(table, unit_of_times(header, columns[0].name, table.at(0, 0), time_unit, motion), motion);
        for (Warning& warning : motion.warnings) warning.file = name;
        return motion;
    });
}

Result<Motion> read_motion(const std::filesystem::path& path, std::optional<TimeUnit> time_unit) {
    const auto bytes = read_file(path, max_motion_bytes);
    return bytes ? parse_motion(bytes.value(), path.string(), time_unit) : bytes.error();
}

} // namespace legato::formats
