#include "samples/playground/window/chart_tab.hpp"

#include "formats/osu/chart.hpp"
#include "samples/playground/replay.hpp"
#include "samples/playground/say.hpp"

namespace playground {
namespace {

namespace osu = legato::formats::osu;
using colour::faded;

// In the field's own unit. The picture reaches past both edges, to show what is alive but not on screen.
constexpr int scroll_length = 1000, exit_length = 100, note_reach = 18, beyond_entry = 200, beyond_exit = 160;
constexpr Duration hit_window = 150ms;
constexpr std::size_t most_drawn = 2000; ///< A stop can put a whole map on screen.

constexpr std::array explanations{"Ignores changes of speed.", "All notes change speed together.",
                                  "Each note keeps its own speed."};

/// Four keys, and a change of speed in each bar.
osu::Beatmap builtin_chart() {
    constexpr Duration eighth = 200ms;
    constexpr std::array speeds{1.0, 1.0, 0.5, 2.0, 0.6, 1.6, 0.3, 1.0, 2.5, 0.7, 1.3, 0.4, 1.8, 1.0};
    constexpr std::array<std::uint8_t, 16> columns{0, 1, 2, 3, 2, 0, 3, 1, 3, 2, 1, 0, 1, 3, 0, 2};

    osu::Beatmap map;
    map.title = "Built-in chart";
    map.difficulty = "synthetic";
    map.columns = 4;
    map.tempos = {{GameTime{}, 2 * eighth}};
    map.meters = {{.beats = 4}};
    for (std::size_t step = 0; step < 8 * speeds.size(); ++step) {
        const GameTime time{eighth * static_cast<int>(step)};
        if (step % 8 == 0) map.speeds.push_back({time, speeds[step / 8]});
        const bool hold = step % 16 == 3;
        map.objects.push_back({time, time + (hold ? eighth * 5 / 2 : 0ms),
                               hold ? osu::ObjectKind::hold : osu::ObjectKind::note, columns[step % columns.size()]});
    }
    return map;
}

ImU32 colour_of(const osu::Beatmap& map, const osu::HitObject& object) {
    if (map.mode == osu::Mode::mania)
        return std::min<int>(object.column, map.columns - 1 - object.column) % 2 == 0 ? colour::text : colour::blue;
    if (object.kind != osu::ObjectKind::note) return colour::amber;
    return object.rim ? colour::blue : colour::red;
}

} // namespace

ChartTab::ChartTab(const std::string& file) : maps_{builtin_chart()} {
    show(0);
    if (!file.empty()) open(file);
}

void ChartTab::open(const std::string& file) {
    osu::MapSet set = osu::read_maps(file).value();
    if (std::ranges::none_of(set.entries, [](const osu::MapEntry& entry) { return bool{entry.map}; }))
        throw legato::formats::Failure{set.entries.front().map.error()};

    maps_.resize(1);
    for (osu::MapEntry& entry : set.entries) {
        if (entry.map)
            maps_.push_back(std::move(entry.map).value());
        else
            say("warning: " + to_string(entry.map.error()), stderr);
    }
    show(1);
}

void ChartTab::show(std::size_t index) {
    shown_ = index;
    std::vector<legato::ScrollObject> objects = osu::scroll_objects(map(), note_reach);
    for (legato::ScrollObject& object : objects) object.window = hit_window;
    const legato::ScrollMap speeds = osu::scroll_map(map());
    for (legato::ScrollField& field : fields_) field = {speeds, objects};

    first_ = (objects.empty() ? GameTime{} : objects.front().start) - 1500ms;
    last_ = osu::last_end(map()).value_or(GameTime{}) + 1500ms;
    playhead_ = {first_};
}

void ChartTab::draw(Rect rect, Duration elapsed, const Keys& keys) {
    draw_sidebar(rect.cut_left(sidebar_width), keys);
    if (!play_on(playhead_, elapsed, first_, last_)) playhead_.time = playhead_.rate > 0 ? first_ : last_;
    {
        const Card card{"transport", rect.cut_bottom(ImGui::GetFrameHeight() + 2 * gap)};
        Rect track;
        transport(playhead_, first_, last_, keys, track);
    }

    for (std::size_t i = 0; i < fields_.size(); ++i) {
        const auto algorithm = static_cast<legato::ScrollAlgorithm>(i);
        fields_[i].set_options({.algorithm = algorithm,
                                .time_range = legato::from_seconds(static_cast<double>(time_range_ms_) / 1000),
                                .scroll_length = scroll_length,
                                .exit_length = exit_length});
        const Card card{to_string(algorithm), rect.column(i, fields_.size())};
        title(to_string(algorithm), algorithm == osu::scroll_options(map()).algorithm ? colour::accent : colour::text);
        label(space_left().min, {}, colour::muted, explanations[i]);
        Rect area = space_left();
        area.cut_top(16);
        draw_lifetimes(area.cut_bottom(area.size().y * 0.27F), fields_[i]);
        draw_field(area, fields_[i]);
    }
}

void ChartTab::draw_sidebar(const Rect& rect, const Keys& keys) {
    const Card card{"chart", rect, true};
    const auto name_of = [](const osu::Beatmap& map) { return fmt::format("{} [{}]", map.title, map.difficulty); };
    heading("Chart");
    ImGui::SetNextItemWidth(space_left().size().x);
    if (ImGui::BeginCombo("##map", name_of(map()).c_str())) {
        for (std::size_t i = 0; i < maps_.size(); ++i) {
            const vec2 place = space_left().min; // A title is drawn apart from the widget, which would read ## in it.
            if (ImGui::Selectable(fmt::format("##{}", i).c_str(), i == shown_)) show(i);
            label(place, {}, colour::text, name_of(maps_[i]));
        }
        ImGui::EndCombo();
    }
    file_box_.draw("or a .osu or .osz of mania or taiko", keys, [&](const std::string& path) { open(path); });

    const legato::ScrollMap& speeds = fields_[0].scroller().map();
    paragraph(fmt::format("{}, {} objects, {} control points", to_string(map().mode), map().objects.size(),
                          speeds.points().size()));
    if (const auto& warnings = map().warnings; !warnings.empty())
        paragraph(fmt::format("{} (warning 1 of {})", to_string(warnings.front()), warnings.size()), colour::amber);

    heading("Speed");
    ImGui::SetNextItemWidth(control_width);
    slider("time range", time_range_ms_, 200, 4000, "%.0f ms");
    hint("The time from the entry edge to the hit line, at 1x.");
    paragraph(fmt::format("The chart is now at {:.2f}x", speeds.multiplier_at(playhead_.time)), colour::text);

    heading("Lifetimes");
    paragraph("An object lives from when its box reaches the entry edge, or its hit window opens, until one time range "
              "after its end. A game needs to hold only those that are alive.");
    paragraph("A hollow note is alive but off screen.");
    paragraph(
        "Each bar below a field is one lifetime, with a mark where the object is to be hit. Bright bars are alive.");
    paragraph("The green title is the algorithm of the chart's own mode.");
}

void ChartTab::draw_field(const Rect& rect, legato::ScrollField& field) const {
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.PushClipRect(im(rect.min), im(rect.max), true);
    const GameTime now = playhead_.time;
    const float scale = rect.size().y / (beyond_entry + scroll_length + exit_length + beyond_exit);
    const auto y_of = [&](double position) { // Held near the picture, since a position can be huge.
        return rect.min.y +
               scale * (beyond_entry + scroll_length - static_cast<float>(std::clamp(position, -2e3, 2e3)));
    };
    const float lane = std::min(56.0F, (rect.size().x - 70) / static_cast<float>(map().columns));
    const float width = lane * static_cast<float>(map().columns), left = rect.min.x + (rect.size().x - 70 - width) / 2;

    list.AddRectFilled({left, y_of(scroll_length)}, {left + width, y_of(-exit_length)}, colour::well);
    const auto edge = [&](double position, const char* name, ImU32 ink) {
        list.AddLine({rect.min.x, y_of(position)}, {rect.max.x - 60, y_of(position)}, ink, 1.5F);
        label({rect.max.x - 54, y_of(position)}, {0, 0.5F}, ink, name);
    };
    edge(scroll_length, "entry", colour::muted);
    edge(0, "hit line", colour::accent);
    edge(-exit_length, "exit", colour::muted);

    const auto draw_object = [&](const legato::VisibleObject& placed, bool visible) {
        const osu::HitObject& object = map().objects[placed.index];
        const ImU32 ink = colour_of(map(), object);
        const float x = left + lane * static_cast<float>(object.column), y = y_of(placed.position),
                    reach = note_reach * scale;
        const float rounding = map().mode == osu::Mode::taiko ? reach : 3;
        const float margin = map().mode == osu::Mode::taiko && !object.big ? lane * 0.2F : 2;
        if (placed.length > 0)
            list.AddRectFilled({x + lane * 0.2F, y_of(placed.position + placed.length)}, {x + lane * 0.8F, y},
                               faded(ink, visible ? 0.4F : 0.12F));
        if (visible)
            list.AddRectFilled({x + margin, y - reach}, {x + lane - margin, y + reach}, ink, rounding);
        else
            list.AddRect({x + margin, y - reach}, {x + lane - margin, y + reach}, faded(ink, 0.6F), rounding);
    };
    const auto visible = field.advance(now);
    const auto alive = field.alive(now);
    for (const std::size_t index : alive.first(std::min(alive.size(), most_drawn))) {
        if (std::ranges::binary_search(visible, index, {}, &legato::VisibleObject::index)) continue;
        const osu::HitObject& object = map().objects[index];
        draw_object(
            {index, field.scroller().position_at(object.start, now), field.scroller().length(object.start, object.end)},
            false);
    }
    for (const legato::VisibleObject& placed : visible.first(std::min(visible.size(), most_drawn)))
        draw_object(placed, true);
    label(rect.min, {}, colour::text, fmt::format("{} on screen, {} alive", visible.size(), alive.size()));
    list.PopClipRect();
}

void ChartTab::draw_lifetimes(const Rect& rect, const legato::ScrollField& field) const {
    constexpr std::size_t each_side = 20, rows = 2 * each_side;
    constexpr float now_share = 0.5F;
    const GameTime now = playhead_.time;
    const Duration shown = 6 * field.options().time_range;
    Rect area = rect;
    const Rect axis = area.cut_bottom(10);
    const auto share_of = [&](GameTime time) {
        return now_share + seconds(std::clamp(time, now - shown / 2, now + shown / 2) - now) / seconds(shown);
    };

    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddRectFilled(im(area.min), im(area.max), colour::well, 4);
    // A row for each of the objects around the present, the later ones above.
    const std::vector<osu::HitObject>& objects = map().objects;
    const auto next =
        static_cast<std::size_t>(std::ranges::lower_bound(objects, now, {}, &osu::HitObject::start) - objects.begin());
    const std::size_t first = next - std::min(next, each_side);
    for (std::size_t index = first; index < std::min(objects.size(), next + each_side); ++index) {
        const legato::Lifetime life = field.lifetime(index);
        const float y = 1 - (static_cast<float>(index + each_side - next) + 0.5F) / rows,
                    hit = share_of(objects[index].start);
        list.AddLine(im(area.at({share_of(life.start), y})), im(area.at({share_of(life.end), y})),
                     life.contains(now) ? colour::violet : faded(colour::muted, 0.35F), 2);
        if (hit > 0 && hit < 1) list.AddCircleFilled(im(area.at({hit, y}) + 0.5F), 2, colour::text, 8);
    }
    list.AddLine(im(area.at({now_share, 0})), im(area.at({now_share, 1})), colour::accent);
    label(area.min + vec2{6, 4}, {}, colour::muted, "lifetimes");
    label(axis.at({0, 0.5F}), {0, 0.6F}, colour::muted, fmt::format("-{:.1f} s", seconds(shown) / 2));
    label(axis.at({now_share, 0.5F}), {0.5F, 0.6F}, colour::accent, "now");
    label(axis.at({1, 0.5F}), {1, 0.6F}, colour::muted, fmt::format("+{:.1f} s", seconds(shown) / 2));
}

} // namespace playground
