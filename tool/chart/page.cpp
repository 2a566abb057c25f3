#include "tool/chart/page.hpp"

#include "formats/osu/chart.hpp"
#include "tool/chart/text.hpp"
#include "tool/escape.hpp"
#include "tool/page.hpp"
#include "tool/song_time.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <iterator>

namespace legato::tool::chart {
namespace {

namespace osu = formats::osu;
using namespace std::chrono_literals;

// The data is columns of numbers, up to millions of them, and holds no text of the user's. So it is written directly.

/// A JSON array with one value for each item.
std::string column(const auto& items, auto value_of) {
    std::string json = "[";
    for (const auto& item : items)
        fmt::format_to(std::back_inserter(json), "{}{}", json.size() > 1 ? "," : "", value_of(item));
    return json + ']';
}

struct Bar {
    GameTime start, end;
};

std::string times_of(const auto& spans) {
    return fmt::format(R"("start":{},"end":{})", column(spans, [](const auto& s) { return to_milliseconds(s.start); }),
                       column(spans, [](const auto& s) { return to_milliseconds(s.end); }));
}

/// The stretch of time that the page plays.
struct Extent {
    GameTime begin, end;
};

Extent extent_of(const Chart& chart) {
    constexpr Duration margin = 2s;
    Extent extent{GameTime{}, GameTime{margin}};
    const auto include = [&](const auto& spans) {
        for (const auto& span : spans)
            extent = {std::min(extent.begin, span.start - margin), std::max(extent.end, span.end + margin)};
    };
    include(chart.map.objects);
    if (chart.play) include(chart.play->presses);
    return extent;
}

/// One algorithm's results, from which the page gets any position by a subtraction and a product.
class Layout {
public:
    Layout(const Chart& chart, ScrollAlgorithm algorithm)
        : scroller_{with(chart.scroller, algorithm)}, overlapping_{algorithm == ScrollAlgorithm::overlapping},
          field_{overlapping_ ? with(scroller_, ScrollAlgorithm::constant) : scroller_} {}

    /// How far the field has moved, at each time where its speed changes.
    [[nodiscard]] std::string travel(Extent extent) const {
        std::vector times{extent.begin};
        if (field_.options().algorithm == ScrollAlgorithm::sequential)
            for (const ScrollPoint& point : field_.map().points())
                if (point.time > extent.begin && point.time < extent.end) times.push_back(point.time);
        times.push_back(extent.end);
        return fmt::format(R"({{"time":{},"distance":{}}})", column(times, to_milliseconds),
                           column(times, [&](GameTime time) { return field_.position_at(time, {}); }));
    }

    [[nodiscard]] std::string places(const auto& spans) const {
        const auto anchor = [&](const auto& span) { return field_.position_at(span.start, {}); };
        const auto length = [&](const auto& span) {
            return static_cast<float>(scroller_.length(span.start, span.end));
        };
        const auto speed = [&](const auto& span) {
            return static_cast<float>(scroller_.position_at(span.start, span.start - 1s) /
                                      field_.position_at(span.start, span.start - 1s));
        };
        return fmt::format(R"({{"anchor":{},"length":{},"speed":{}}})", column(spans, anchor), column(spans, length),
                           overlapping_ ? column(spans, speed) : "null");
    }

private:
    static Scroller with(const Scroller& scroller, ScrollAlgorithm algorithm) {
        ScrollOptions options = scroller.options();
        options.algorithm = algorithm;
        return Scroller{scroller.map(), options};
    }

    Scroller scroller_;
    bool overlapping_;
    Scroller field_; ///< The motion that all objects share.
};

std::string layouts_of(const Chart& chart, Extent extent, std::span<const Bar> bars, std::span<const Press> presses) {
    std::string json;
    for (const ScrollAlgorithm algorithm : algorithms) {
        const Layout layout{chart, algorithm};
        json += fmt::format(R"({}"{}":{{"travel":{},"objects":{},"bars":{},"presses":{}}})", json.empty() ? "{" : ",",
                            to_string(algorithm), layout.travel(extent), layout.places(chart.map.objects),
                            layout.places(bars), layout.places(presses));
    }
    return json + '}';
}

std::string objects_of(const osu::Beatmap& map) {
    using Object = osu::HitObject;
    return fmt::format(R"({{{},"kind":{},"column":{},"rim":{},"big":{}}})", times_of(map.objects),
                       column(map.objects, [](const Object& object) { return static_cast<int>(object.kind); }),
                       column(map.objects, [](const Object& object) { return object.column; }),
                       column(map.objects, [](const Object& object) { return int{object.rim}; }),
                       column(map.objects, [](const Object& object) { return int{object.big}; }));
}

std::string steps_of(const auto& points, auto value_of) {
    return fmt::format(R"({{"time":{},"value":{}}})",
                       column(points, [](const auto& point) { return to_milliseconds(point.time); }),
                       column(points, [&](const auto& point) { return static_cast<float>(value_of(point)); }));
}

/// The first object is then most of the way to the hit line, so that the page does not open on an empty field.
GameTime opening_time(const Chart& chart, Extent extent) {
    if (chart.map.objects.empty()) return extent.begin;
    const double short_of_edge = -0.85 * chart.scroller.options().scroll_length;
    return std::max(chart.scroller.display_start(chart.map.objects.front().start, short_of_edge), extent.begin);
}

std::string data_of(const Chart& chart) {
    const ScrollOptions& options = chart.scroller.options();
    const Extent extent = extent_of(chart);
    const Play no_play, &play = chart.play ? *chart.play : no_play;
    std::vector<Bar> bars;
    for (const GameTime time : osu::bar_lines(chart.map)) bars.push_back({time, time});

    std::string json;
    const auto add = [&json](std::string_view key, const auto& value) {
        fmt::format_to(std::back_inserter(json), R"({}"{}":{})", json.empty() ? '{' : ',', key, value);
    };
    add("taiko", chart.map.mode == osu::Mode::taiko);
    add("columns", chart.map.columns);
    add("algorithm", fmt::format(R"("{}")", to_string(options.algorithm)));
    add("timeRange", to_milliseconds(GameTime{options.time_range}));
    add("scrollLength", options.scroll_length);
    add("originOffset", chart.origin_offset);
    add("begin", to_milliseconds(extent.begin));
    add("opening", to_milliseconds(opening_time(chart, extent)));
    add("end", to_milliseconds(extent.end));
    add("objects", objects_of(chart.map));
    add("multipliers", steps_of(chart.scroller.map().points(), [](ScrollPoint point) { return point.multiplier; }));
    add("tempos", steps_of(chart.map.tempos, [](TempoPoint point) { return 1min / point.beat; }));
    add("presses", fmt::format(R"({{"taiko":{},"keys":{},{},"key":{}}})", play.taiko, play.keys, times_of(play.presses),
                               column(play.presses, [](Press press) { return press.key; })));
    add("layouts", layouts_of(chart, extent, bars, play.presses));
    return json + '}';
}

/// A page is made to be shared, so it tells nothing of the folders of the machine that made it.
std::string without_folders(const std::string& file) { return std::filesystem::path{file}.filename().string(); }

/// A list of skipped lines is folded away, so that it does not hide the others.
std::string warnings_of(const Chart& chart) {
    const auto paragraphs = [](std::span<const formats::Warning> warnings) {
        std::string html;
        for (formats::Warning warning : warnings) {
            warning.file = without_folders(warning.file);
            html += fmt::format("<p class=\"warning\">{}</p>\n", escape_html(to_string(warning)));
        }
        return html;
    };
    const std::span all{chart.warnings};
    const std::size_t skipped = chart.map.warnings.size();
    if (skipped <= 2) return paragraphs(all);
    return fmt::format("<details><summary>Some lines of the map were skipped</summary>\n{}</details>\n{}",
                       paragraphs(all.first(skipped)), paragraphs(all.subspan(skipped)));
}

} // namespace

std::string to_page(const Chart& chart) {
    std::string facts;
    for (const Fact& fact : facts_of(chart, without_folders(chart.file)))
        facts += fmt::format("<dt>{}</dt><dd>{}</dd>\n", fact.label, escape_html(fact.value));
    const std::string title = describe_title(chart);
    return to_html(
        {.title = title,
         .body = fmt::format(fmt::runtime(web_file("chart/chart.html")), fmt::arg("title", escape_html(title)),
                             fmt::arg("mode", to_string(chart.map.mode)), fmt::arg("warnings", warnings_of(chart)),
                             fmt::arg("facts", facts)),
         .data = data_of(chart),
         .styles = {"chart/chart.css"},
         .scripts = {"chart/data.js", "chart/canvas.js", "chart/field.js", "chart/timeline.js", "chart/readout.js",
                     "chart/boxes.js", "chart/player.js"}});
}

} // namespace legato::tool::chart
