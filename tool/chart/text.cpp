#include "tool/chart/text.hpp"

#include "formats/osu/chart.hpp"
#include "tool/escape.hpp"
#include "tool/song_time.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace legato::tool::chart {
namespace {

namespace osu = formats::osu;

std::string describe_objects(const osu::Beatmap& map) {
    using enum osu::ObjectKind;
    std::string kinds;
    for (const osu::ObjectKind kind : {note, hold, roll, swell}) {
        const auto count = static_cast<std::size_t>(std::ranges::count(map.objects, kind, &osu::HitObject::kind));
        if (count > 0) kinds += (kinds.empty() ? "" : ", ") + counted(count, to_string(kind));
    }
    if (kinds.empty()) return "none";
    return fmt::format("{} ({}), from {} to {}", map.objects.size(), kinds, song_time(map.objects.front().start),
                       song_time(*osu::last_end(map)));
}

std::string describe_tempo(const osu::Beatmap& map) {
    if (map.tempos.empty()) return "none given";
    const auto bpm = [](BeatLength beat) { return fmt::format("{:.5g}", std::chrono::minutes{1} / beat); };
    const auto [fastest, slowest] = std::ranges::minmax(map.tempos, {}, &TempoPoint::beat);
    const std::string usual = bpm(most_common_beat(map.tempos, osu::last_end(map)));
    if (bpm(fastest.beat) == bpm(slowest.beat)) return usual + " BPM";
    return fmt::format("mostly {} BPM, from {} to {}", usual, bpm(slowest.beat), bpm(fastest.beat));
}

std::string describe_speed(const Chart& chart) {
    const auto points = chart.scroller.map().points();
    const auto [least, most] = std::ranges::minmax(points, {}, &ScrollPoint::multiplier);
    const auto times = [](ScrollPoint point) { return fmt::format("{:.4g}x", point.multiplier); };
    return fmt::format("{}, in {}; 1x is a beat of {:.6g} ms",
                       times(least) == times(most) ? times(least) : times(least) + " to " + times(most),
                       counted(points.size(), "control point"), osu::base_beat(chart.map).count());
}

std::string describe_scrolling(const Chart& chart) {
    const ScrollOptions& options = chart.scroller.options();
    return fmt::format("{}, time range {} ms, scroll length {}, origin offset {}", to_string(options.algorithm),
                       to_milliseconds(GameTime{options.time_range}), options.scroll_length, chart.origin_offset);
}

/// How long objects are in sight before they must be hit.
std::string describe_lead(const Chart& chart) {
    Duration least = Duration::max(), most = Duration::min();
    for (const osu::HitObject& object : chart.map.objects) {
        const Duration lead = object.start - chart.scroller.display_start(object.start, chart.origin_offset);
        least = std::min(least, lead);
        most = std::max(most, lead);
    }
    const auto text = [](Duration lead) { return fmt::format("{:.0f}", to_milliseconds(GameTime{lead})); };
    return (text(least) == text(most) ? text(least) : text(least) + " to " + text(most)) + " ms before the hit";
}

} // namespace

std::string counted(std::size_t count, std::string_view noun) {
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : noun.ends_with('s') ? "es" : "s");
}

std::string describe_mode(const osu::Beatmap& map) {
    if (map.mode == osu::Mode::taiko) return "taiko";
    return "mania, " + counted(static_cast<std::size_t>(map.columns), "column");
}

std::string describe_title(const Chart& chart) {
    const osu::Beatmap& map = chart.map;
    return fmt::format("{}{}{}", map.artist.empty() ? "" : map.artist + " - ",
                       map.title.empty() ? std::filesystem::path{chart.file}.filename().string() : map.title,
                       map.difficulty.empty() ? "" : " [" + map.difficulty + "]");
}

std::vector<Fact> facts_of(const Chart& chart, const std::string& file) {
    std::vector<Fact> facts{{"File", file}};
    if (!chart.map.creator.empty()) facts.push_back({"Mapper", chart.map.creator});
    facts.push_back({"Mode", describe_mode(chart.map)});
    facts.push_back({"Objects", describe_objects(chart.map)});
    facts.push_back({"Tempo", describe_tempo(chart.map)});
    facts.push_back({"Speed", describe_speed(chart)});
    facts.push_back({"Scrolling", describe_scrolling(chart)});
    if (!chart.map.objects.empty()) facts.push_back({"In sight", describe_lead(chart)});
    if (const auto& play = chart.play)
        facts.push_back({"Replay", counted(play->presses.size(), "key press") +
                                       (play->player.empty() ? "" : " by " + play->player)});
    return facts;
}

std::string to_summary(const Chart& chart, std::string_view page_file) {
    std::string text;
    const auto line = [&text](std::string_view label, std::string_view value) {
        text += fmt::format("{:<11}{}\n", label, escape_terminal(value));
    };
    line("Map", describe_title(chart));
    for (const Fact& fact : facts_of(chart, chart.file)) line(fact.label, fact.value);
    line("Page", page_file);
    return text;
}

std::string to_csv(const Chart& chart) {
    const Scroller& scroller = chart.scroller;
    std::string csv = "index,kind,column,start_time,end_time,display_start,length,position_500\n";
    std::size_t index = 0;
    for (const osu::HitObject& object : chart.map.objects)
        csv += fmt::format("{},{},{},{},{},{},{:.10g},{:.10g}\n", index++, to_string(object.kind), object.column,
                           to_milliseconds(object.start), to_milliseconds(object.end),
                           to_milliseconds(scroller.display_start(object.start, chart.origin_offset)),
                           scroller.length(object.start, object.end),
                           scroller.position_at(object.start, object.start - std::chrono::milliseconds{500}));
    return csv;
}

} // namespace legato::tool::chart
