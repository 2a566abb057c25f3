#include "tool/chart.hpp"

#include "formats/osu/chart.hpp"
#include "formats/text.hpp"
#include "tool/chart/page.hpp"
#include "tool/chart/pick.hpp"
#include "tool/chart/text.hpp"
#include "tool/output.hpp"

#include <fmt/format.h>

#include <ostream>

namespace legato::tool {
namespace {

namespace osu = formats::osu;

constexpr const char* default_page = "legato-chart.html";

void check_range(std::string_view flag, double value, double least) {
    constexpr double most = 1'000'000;
    if (value >= least && value <= most) return;
    formats::fail(fmt::format("{} is {}; it must be from {} to {}", flag, value, least, most));
}

std::optional<ScrollAlgorithm> parse_algorithm(const std::optional<std::string>& name) {
    if (!name) return std::nullopt;
    for (const ScrollAlgorithm algorithm : chart::algorithms)
        if (formats::lower_case(*name) == to_string(algorithm)) return algorithm;
    formats::fail(
        fmt::format("--algorithm is {}; it must be constant, sequential or overlapping", formats::excerpt(*name)));
}

std::optional<OutputFile> page_file(const ChartOptions& options) {
    if (options.csv && !options.out) return std::nullopt;
    std::vector<std::filesystem::path> inputs{options.file};
    if (options.replay) inputs.emplace_back(*options.replay);
    return OutputFile{options.out.value_or(default_page), inputs};
}

} // namespace

void run_chart(const ChartOptions& options, const Console& console) {
    check_range("--time-range", options.time_range, 1);
    check_range("--scroll-length", options.scroll_length, 0.001);
    check_range("--origin-offset", options.origin_offset, -1'000'000);
    const auto algorithm = parse_algorithm(options.algorithm);
    const auto page = page_file(options);

    const osu::MapSet set = osu::read_maps(options.file).value();
    std::optional<osu::Replay> replay;
    if (options.replay) replay = osu::read_replay(*options.replay).value();

    const osu::MapEntry* entry = chart::pick_map(set, options, replay ? replay->beatmap_md5 : "", console);
    if (entry == nullptr) return;
    const osu::Beatmap& map = entry->map.value();
    // Only now is it known whether the map is old enough to move the replay's times.
    if (replay && map.offset != Duration{}) replay = osu::read_replay(*options.replay, GameTime{map.offset}).value();

    ScrollOptions scroll = osu::scroll_options(map);
    scroll.algorithm = algorithm.value_or(scroll.algorithm);
    scroll.time_range = from_seconds(options.time_range / 1000);
    scroll.scroll_length = options.scroll_length;
    chart::Chart shown{set.archive ? options.file + '/' + entry->name : options.file, map, scroll,
                       options.origin_offset};
    if (replay) shown.add_replay(*replay, *options.replay);

    for (const formats::Warning& warning : shown.warnings) console.warn(warning);
    if (page) page->write(chart::to_page(shown));
    if (options.csv)
        console.out << chart::to_csv(shown);
    else
        console.out << chart::to_summary(shown, options.out.value_or(default_page));
}

} // namespace legato::tool
