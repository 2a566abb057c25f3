// The notes of a rhythm game: a chart with a stop, a hold with a tick, a change of scroll speed, a hit and a rewind.

#include <legato/scroll.hpp>

#include <cmath>
#include <cstdio>
#include <vector>

using namespace std::chrono_literals;

namespace {

int drawn = 0;

void draw(std::size_t index, double y, double length) {
    std::printf("  object %zu at y = %.0f, %.0f long\n", index, y, length);
    ++drawn;
}

int frame(legato::ScrollField& field, legato::GameTime now) {
    constexpr double hit_line = 900;
    drawn = 0;
    std::printf("at %.2f s\n", legato::to_seconds(now.time_since_epoch()));
    // [frame]
    for (const legato::VisibleObject& note : field.advance(now))
        draw(note.index, hit_line - note.position, note.length);
    // [/frame]
    return drawn;
}

bool plays() {
    // [load]
    using legato::GameTime;
    const legato::ScrollPoint points[]{{GameTime{0s}, 1}, {GameTime{2s}, 0}, {GameTime{3s}, 2}}; // With a stop.
    const legato::ScrollMapResult speeds = legato::make_scroll_map(points);
    if (!speeds) std::puts(to_string(speeds.error));

    const legato::ScrollBox box{.left = -32, .top = -12, .right = 32, .bottom = 12};
    const std::vector<legato::ScrollObject> notes{
        {.start = GameTime{1s}, .box = box, .window = 150ms},
        {.start = GameTime{3s}, .duration = 500ms, .box = box, .window = 150ms}, // A hold,
        {.start = GameTime{3250ms}, .box = box, .parent = 1},                    // and a tick on it.
    };
    legato::ScrollField field{speeds.map, notes, {.scroll_length = 900, .exit_length = 180}};
    // [/load]
    if (frame(field, GameTime{900ms}) != 2) return false;

    const GameTime now{1s};
    // [hit]
    field.set_end(0, now);
    // [/hit]
    if (frame(field, now) != 2 || frame(field, GameTime{900ms}) != 2) return false;

    // [faster]
    legato::ScrollOptions options = field.options();
    options.time_range = 600ms;
    field.set_options(options);
    // [/faster]
    return frame(field, GameTime{900ms}) == 1;
}

bool follows_the_tempo() {
    using legato::GameTime;
    // [tempo]
    const legato::TempoPoint tempos[]{{GameTime{0s}, legato::BeatLength{1min} / 120},
                                      {GameTime{60s}, legato::BeatLength{1min} / 180}};
    const legato::ScrollPoint speeds[]{{GameTime{70s}, 0.5}};
    const legato::ScrollMap map = legato::make_scroll_map(tempos, speeds, {.end = GameTime{90s}}).map;
    // 1 until 60 s, then 1.5, then 0.75.
    // [/tempo]
    const auto is = [&](GameTime time, double multiplier) {
        return map.multiplier_at(time) > multiplier - 1e-9 && map.multiplier_at(time) < multiplier + 1e-9;
    };
    return is(GameTime{59s}, 1) && is(GameTime{60s}, 1.5) && is(GameTime{70s}, 0.75);
}

bool animates_a_factor() {
    const legato::ScrollObject notes[]{{.start = legato::GameTime{2s}}};
    legato::ScrollField field{{}, notes, {.exit_length = 900}};
    const legato::GameTime now{1500ms};
    constexpr double hit_line = 900;
    drawn = 0;
    // [factor]
    const double factor = std::cos(legato::to_seconds(now.time_since_epoch()) * 2); // From the chart's keyframes.
    for (const legato::VisibleObject& note : field.advance(now, factor))
        draw(note.index, hit_line - note.position, note.length);
    // [/factor]
    return drawn == 1 && field.advance(now, factor)[0].position < -300;
}

bool warps() {
    using legato::GameTime;
    // [warp]
    const GameTime warp{10s};
    const legato::Duration skipped = 2s, instant = 1us;
    const legato::ScrollPoint points[]{
        {GameTime{0s}, 1}, {warp, legato::to_seconds(skipped) / legato::to_seconds(instant)}, {warp + instant, 1}};
    const legato::ScrollObject halfway_through{.start = warp + instant / 2};
    // [/warp]
    const legato::Scroller scroller{legato::make_scroll_map(points).map, {.time_range = 1s}};
    return std::abs(scroller.position_at(GameTime{11s}, warp) - 3000) < 0.01 &&
           std::abs(scroller.position_at(halfway_through.start, warp) - 1000) < 0.01;
}

bool gives_each_lane_a_speed() {
    struct Lane {
        std::vector<legato::ScrollPoint> points;
        std::vector<legato::ScrollObject> notes;
        double factor = 1;
    };
    const legato::GameTime now{};
    const std::vector<legato::ScrollObject> one_note{{.start = now + 1s}};
    const std::vector<Lane> lanes{{{{now, 1}}, one_note}, {{{now, 0.5}}, one_note}, {{}, one_note, 0.25}};
    std::vector<double> positions;
    const auto draw_in_lane = [&](std::size_t, const legato::VisibleObject& note) {
        positions.push_back(note.position);
    };
    // [lanes]
    std::vector<legato::ScrollField> fields;
    fields.reserve(lanes.size());
    for (const Lane& lane : lanes) fields.emplace_back(legato::make_scroll_map(lane.points).map, lane.notes);

    // Each frame:
    for (std::size_t i = 0; i < lanes.size(); ++i)
        for (const legato::VisibleObject& note : fields[i].advance(now, lanes[i].factor)) draw_in_lane(i, note);
    // [/lanes]
    return positions.size() == 3 &&
           std::abs(positions[0] - 2 * positions[1]) + std::abs(positions[0] - 4 * positions[2]) < 1e-6;
}

} // namespace

int main() {
    return plays() && follows_the_tempo() && animates_a_factor() && warps() && gives_each_lane_a_speed() ? 0 : 1;
}
