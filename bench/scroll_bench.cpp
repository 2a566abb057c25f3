// clang-format off
// Scrolling, on synthetic charts of N objects and N control points, ten of each to a second.
//
//   visible/N against scan/N            one frame of play
//   reversing/N                         the same, where a third of the speeds are negative
//   teleporting/N                       the same, where every other object is thrown far along the chart
//   factor/A/MOTION                     a frame of 10,000 objects with a factor, under algorithm A
//   factor/A/plain, factor/A/wide       the same with no factor, and with as many objects shown as in `swing`
//   seek/N                              one frame at a random time
//   set_options/N                       a change of time range
//   time_at/N against position_at/N     one query under the overlapping algorithm
//   load/N                              from the text of an .osu file to a field
// clang-format on

#include "sim/random.hpp"

#include <legato/scroll.hpp>

#ifdef LEGATO_HAS_FORMATS
#include "formats/osu/chart.hpp"
#endif

#include <benchmark/benchmark.h>

#include <array>
#include <cmath>
#include <numbers>
#include <string>
#include <vector>

namespace {

using namespace legato;
using namespace std::chrono_literals;

constexpr Duration spacing = 100ms, frame = 16'666'667ns;
constexpr double origin_offset = 40;

/// Speeds are within `octaves` of 1, and a fifth of the objects are holds of up to a second.
struct Chart {
    explicit Chart(std::int64_t size, double octaves = 1) : end{size * spacing} {
        for (GameTime slot; slot < end; slot += spacing) {
            points.push_back({slot + random.uniform(0ms, spacing), std::exp2(random.uniform(-octaves, octaves))});
            objects.push_back({.start = slot + random.uniform(0ms, spacing),
                               .duration = random.chance(0.2) ? random.uniform(100ms, 1s) : 0ms,
                               .box = {-origin_offset, -origin_offset, origin_offset, origin_offset}});
        }
        map = make_scroll_map(points).map;
    }

    /// A third of the speeds become negative.
    void reverse() {
        for (ScrollPoint& point : points) point.multiplier *= random.chance(1.0 / 3) ? -1 : 1;
        map = make_scroll_map(points).map;
    }

    /// The field leaps by half the chart just before every other object, and back just after it.
    void teleport() {
        const double leap = to_seconds(end.time_since_epoch()) / 2 / 1e-6;
        points = {{GameTime{-1s}, 1}};
        for (std::size_t i = 0; i < objects.size(); i += 2) {
            const GameTime start = objects[i].start;
            points.insert(points.end(),
                          {{start - 2us, leap}, {start - 1us, 0}, {start + 1us, -leap}, {start + 2us, 1}});
        }
        for (ScrollObject& object : objects) object.duration = {};
        map = make_scroll_map(points).map;
    }

    GameTime any_time() { return GameTime{random.uniform(0s, end.time_since_epoch())}; }

    sim::Random random;
    GameTime end;
    std::vector<ScrollPoint> points;
    ScrollMap map;
    std::vector<ScrollObject> objects;
};

/// The baseline: what a careful programmer writes without an index. All that can be is worked out beforehand, so a
/// frame costs one search of the control points, two comparisons for each object, and a subtraction for each one shown.
class Scan {
public:
    Scan(const ScrollMap& map, std::span<const ScrollObject> objects) : scroller_{map}, visible_(objects.size()) {
        for (const ScrollObject& object : objects) {
            const GameTime end = object.start + object.duration;
            on_screen_.push_back(
                {scroller_.display_start(object.start, origin_offset), scroller_.time_at(origin_offset, end)});
            at_zero_.push_back(
                {at_zero_.size(), scroller_.position_at(object.start, {}), scroller_.length(object.start, end)});
        }
    }

    std::span<const VisibleObject> advance(GameTime now) {
        const double travelled = scroller_.position_at(now, {});
        VisibleObject* out = visible_.data();
        const VisibleObject* object = at_zero_.data();
        for (const Lifetime shown : on_screen_) {
            if (shown.contains(now)) *out++ = {object->index, object->position - travelled, object->length};
            ++object;
        }
        return {visible_.data(), out};
    }

private:
    Scroller scroller_;
    std::vector<Lifetime> on_screen_;
    std::vector<VisibleObject> at_zero_, visible_;
};

/// Plays at 60 frames a second from the middle of the chart, round and round.
void play_frames(benchmark::State& state, const Chart& chart, auto advance) {
    GameTime now{chart.end.time_since_epoch() / 2};
    std::size_t shown = 0;
    for ([[maybe_unused]] auto _ : state) {
        now = now < chart.end ? now + frame : GameTime{};
        const auto visible = advance(now);
        benchmark::DoNotOptimize(visible.data());
        shown += visible.size();
    }
    state.SetLabel(std::to_string(shown / static_cast<std::size_t>(state.iterations())) + " shown");
}

template <class Field, void (Chart::*Change)() = nullptr>
void play(benchmark::State& state) {
    Chart chart{state.range()};
    if constexpr (Change != nullptr) (chart.*Change)();
    Field field{chart.map, chart.objects};
    play_frames(state, chart, [&](GameTime now) { return field.advance(now); });
}

/// About 60 objects are on screen at a factor of 1. `factor_at` takes seconds, and is null for a plain frame.
void animate(benchmark::State& state, ScrollAlgorithm algorithm, double (*factor_at)(double)) {
    const Chart chart{10'000};
    ScrollField field{chart.map, chart.objects, {.algorithm = algorithm, .time_range = 5500ms}};
    if (factor_at == nullptr) return play_frames(state, chart, [&](GameTime now) { return field.advance(now); });
    std::array<double, 240> factors{};
    for (std::size_t i = 0; i < factors.size(); ++i) factors[i] = factor_at((static_cast<double>(i) + 0.5) / 60);
    std::size_t next = 0;
    play_frames(state, chart, [&](GameTime now) { return field.advance(now, factors[next++ % factors.size()]); });
}

/// A plain frame whose time range shows about as many objects as `swing` does on average.
void play_wide(benchmark::State& state, ScrollAlgorithm algorithm) {
    const Chart chart{10'000};
    ScrollField field{chart.map, chart.objects, {.algorithm = algorithm, .time_range = 10'500ms}};
    play_frames(state, chart, [&](GameTime now) { return field.advance(now); });
}

double pulse(double seconds) { return 1 + 0.5 * std::sin(2 * std::numbers::pi * seconds); }
double flicker(double seconds) {
    return std::copysign(pulse(7.25 * seconds), std::sin(60 * std::numbers::pi * seconds));
}
/// Through zero and back. Near zero, a great part of the chart is on screen.
double swing(double seconds) { return 2 * std::sin(std::numbers::pi * seconds / 2); }

void seek(benchmark::State& state) {
    Chart chart{state.range()};
    ScrollField field{chart.map, chart.objects};
    for ([[maybe_unused]] auto _ : state) benchmark::DoNotOptimize(field.advance(chart.any_time()).data());
}

void set_options(benchmark::State& state) {
    const Chart chart{state.range()};
    ScrollField field{chart.map, chart.objects};
    for ([[maybe_unused]] auto _ : state) field.set_options({.time_range = 2500ms - field.options().time_range});
}

/// Asks about random places on the screen at random times. Speeds from 1/32 to 32 widen the search.
void query(benchmark::State& state, auto ask) {
    Chart chart{state.range(), 5};
    const Scroller scroller{chart.map, {.algorithm = ScrollAlgorithm::overlapping}};
    std::vector<std::pair<GameTime, double>> questions(1U << 14U);
    for (auto& question : questions) question = {chart.any_time(), chart.random.uniform(0, 1000)};
    std::size_t next = 0;
    for ([[maybe_unused]] auto _ : state) {
        const auto [now, position] = questions[next++ % (1U << 14U)];
        benchmark::DoNotOptimize(ask(scroller, now, position));
    }
}

void time_at(benchmark::State& state) {
    query(state,
          [](const Scroller& scroller, GameTime now, double position) { return scroller.time_at(position, now); });
}

void position_at(benchmark::State& state) {
    query(state, [](const Scroller& scroller, GameTime now, double) { return scroller.position_at(now + 1s, now); });
}

void sizes(benchmark::internal::Benchmark* benchmark) { benchmark->Arg(1000)->Arg(10'000)->Arg(100'000); }

BENCHMARK(play<ScrollField>)->Name("scroll/visible")->Apply(sizes);
BENCHMARK(play<Scan>)->Name("scroll/scan")->Apply(sizes);
BENCHMARK(play<ScrollField, &Chart::reverse>)->Name("scroll/reversing")->Apply(sizes);
BENCHMARK(play<ScrollField, &Chart::teleport>)->Name("scroll/teleporting")->Apply(sizes);
const bool factors_registered = [] {
    using Motion = std::pair<std::string, double (*)(double)>;
    for (const ScrollAlgorithm algorithm : {ScrollAlgorithm::sequential, ScrollAlgorithm::overlapping}) {
        const std::string group = std::string{"scroll/factor/"} + to_string(algorithm) + '/';
        benchmark::RegisterBenchmark((group + "wide").c_str(), play_wide, algorithm);
        for (const auto& [name, factor_at] :
             {Motion{"plain", nullptr}, Motion{"pulse", pulse}, Motion{"flicker", flicker}, Motion{"swing", swing}})
            benchmark::RegisterBenchmark((group + name).c_str(), animate, algorithm, factor_at);
    }
    return true;
}();
BENCHMARK(seek)->Name("scroll/seek")->Apply(sizes);
BENCHMARK(set_options)->Name("scroll/set_options")->Apply(sizes)->Unit(benchmark::kMicrosecond);
BENCHMARK(time_at)->Name("scroll/time_at")->Arg(12'000);
BENCHMARK(position_at)->Name("scroll/position_at")->Arg(12'000);

#ifdef LEGATO_HAS_FORMATS
std::string to_osu(const Chart& chart) {
    const auto text_of = [](GameTime time) { return std::to_string(time.time_since_epoch() / 1ms); };
    std::string text = "osu file format v14\n[General]\nMode: 3\n[TimingPoints]\n0,500,4,1,0,100,1,0\n";
    for (const ScrollPoint& point : chart.map.points())
        text += text_of(point.time) + ',' + std::to_string(-100 / point.multiplier) + ",4,1,0,100,0,0\n";
    text += "[HitObjects]\n";
    for (const ScrollObject& object : chart.objects)
        text += "64,192," + text_of(object.start) +
                (object.duration > 0s ? ",128,0," + text_of(object.start + object.duration) + ':' : ",1,0,") +
                "0:0:0:0:\n";
    return text;
}

void load(benchmark::State& state) {
    namespace osu = formats::osu;
    const std::string text = to_osu(Chart{state.range()});
    for ([[maybe_unused]] auto _ : state) {
        const osu::Beatmap map = osu::parse_beatmap(text, "synthetic").value();
        const ScrollField field{osu::scroll_map(map), osu::scroll_objects(map, origin_offset),
                                osu::scroll_options(map)};
        benchmark::DoNotOptimize(field.size());
    }
}

BENCHMARK(load)->Name("scroll/load")->Apply(sizes)->Unit(benchmark::kMillisecond);
#endif

} // namespace
