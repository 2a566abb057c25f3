#include "samples/playground/window/net_graph.hpp"

namespace playground {
namespace {

constexpr Duration shown = 8s;

float ms(Duration duration) { return 1000 * seconds(duration); }

} // namespace

void NetGraph::add(LocalTime now, const Session& session) {
    const Client& client = *session.client;
    const std::uint64_t corrections = client.player.stats().corrections;
    frames_.push_back(
        {now, client.clock.stats(), client.pacer.stats(), std::exchange(corrections_, corrections) < corrections});
    while (now - frames_.front().time > shown) frames_.pop_front();
    cost_us_ += (1e6 * legato::to_seconds(session.cost().receive + session.cost().advance) - cost_us_) / 60;
}

void NetGraph::draw(Rect rect, const Client& client) const {
    plot("Render clock", rect.column(0, 3),
         {{"buffered", colour::faded(colour::blue, 0.6F), [](const Frame& f) { return f.clock.buffered; }},
          {"target", colour::amber, [](const Frame& f) { return f.clock.target_delay; }},
          {"delay", colour::accent, [](const Frame& f) { return f.clock.delay; }}},
         {"stall", [](const Frame& f) { return f.clock.stalled; }});
    plot("Inputs", rect.column(1, 3),
         {{"early by", colour::faded(colour::blue, 0.6F), [](const Frame& f) { return f.pacer.early; }},
          {"target", colour::amber, [](const Frame& f) { return f.pacer.target_margin; }},
          {"margin", colour::accent, [](const Frame& f) { return f.pacer.margin; }}},
         {"correction", [](const Frame& f) { return f.corrected; }});
    figures(rect.column(2, 3), client);
}

void NetGraph::plot(const char* name, const Rect& rect, std::initializer_list<Series> lines, Mark mark) const {
    const Card card{name, rect};
    Rect area = space_left();
    label(area.cut_top(12).min, {}, colour::text, fmt::format("{}, ms", name));
    vec2 legend = area.cut_bottom(12).min;
    const auto add_legend = [&](const char* text, ImU32 ink) {
        label(legend, {}, colour::faded(ink, 1), text);
        legend.x += ImGui::CalcTextSize(text).x + 14;
    };
    const Rect axis = area.cut_left(26);

    float highest = 0;
    for (const Frame& frame : frames_)
        for (const Series& line : lines) highest = std::max(highest, ms(line.read(frame)));
    float top = 25;
    while (top < highest && top < 1600) top *= 2;
    const float bottom = -top / 5;
    const auto place = [&](LocalTime time, float value) {
        return im(area.at({1 - seconds(frames_.back().time - time) / seconds(shown),
                           std::clamp((top - value) / (top - bottom), 0.0F, 1.0F)}));
    };
    if (frames_.empty()) return;

    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddRectFilled(im(area.min), im(area.max), colour::well, 4);
    for (const float value : {0.0F, top * 0.4F, top * 0.8F}) {
        const float y = place(frames_.back().time, value).y;
        list.AddLine({area.min.x, y}, {area.max.x, y}, colour::line);
        label({axis.max.x + 4, y}, {1, 0.5F}, colour::muted, fmt::format("{:.0f}", value));
    }
    for (const Frame& frame : frames_)
        if (mark.read(frame))
            list.AddLine(place(frame.time, top), place(frame.time, bottom), colour::faded(colour::red, 0.5F), 1.5F);
    for (const Series& line : lines) {
        for (const Frame& frame : frames_) list.PathLineTo(place(frame.time, ms(line.read(frame))));
        list.PathStroke(line.colour, 0, &line == lines.begin() ? 1.0F : 1.6F);
        add_legend(line.name, line.colour);
    }
    add_legend(mark.name, colour::red);
}

void NetGraph::figures(const Rect& rect, const Client& client) const {
    const Card card{"figures", rect};
    const legato::RenderClockStats clock = client.clock.stats();
    const legato::SceneStats scene = client.scene.stats();
    const legato::PredictionStats player = client.player.stats();
    const std::array<std::pair<const char*, std::string>, 14> rows{{
        {"jitter", fmt::format("{:.1f} ms", ms(clock.jitter))},
        {"loss", fmt::format("{:.1f}%", 100 * clock.loss)},
        {"clock speed", fmt::format("{:.3f}", clock.speed)},
        {"snapshots", std::to_string(clock.snapshots)},
        {"stalls", std::to_string(clock.stalls)},
        {"jumps", std::to_string(clock.jumps)},
        {"reordered", std::to_string(scene.reordered)},
        {"entities", std::to_string(scene.entities + client.crowd.size())},
        {"extrapolated", std::to_string(scene.extrapolated)},
        {"unacked", std::to_string(client.player.pending().inputs.size())},
        {"corrections", std::to_string(player.corrections)},
        {"the last one", fmt::format("{:.2f} m", player.last_distance)},
        {"vector path", legato::PoseBatch::vector_target()},
        {"frame cost", fmt::format("{:.0f} \u00b5s", cost_us_)},
    }};
    const Rect area = space_left();
    constexpr std::size_t lines = rows.size() / 2;
    for (std::size_t i = 0; i < rows.size(); ++i) {
        Rect column = area.column(i / lines, 2);
        column.max.x -= i < lines ? gap : 0;
        const float share = static_cast<float>(i % lines) / (lines - 1);
        label(column.at({0, share}), {0, share}, colour::muted, rows[i].first);
        label(column.at({1, share}), {1, share}, colour::text, rows[i].second);
    }
}

} // namespace playground
