#include "convert.hpp"

#include <legato/core/detail/base/saturate.hpp>
#include <legato/scroll/field.hpp>
#include <legato/scroll/tempo.hpp>

#include <vector>

using namespace legato;
using namespace legato::c;

static_assert(same_number(ScrollAlgorithm::overlapping, LEGATO_SCROLL_OVERLAPPING) &&
              same_number(ScrollDirection::right, LEGATO_SCROLL_RIGHT));

struct legato_scroll_field : Handle {
    static bool check_settings(Check& check, const legato_scroll_settings& settings) {
        check.reserved(settings.reserved, "settings");
        check.choice(settings.algorithm, "settings.algorithm", LEGATO_SCROLL_OVERLAPPING);
        check.choice(settings.direction, "settings.direction", LEGATO_SCROLL_RIGHT);
        check.duration(settings.time_range, "settings.time_range", Duration{1});
        check.number(settings.scroll_length, "settings.scroll_length", 1e-6, 1e12);
        return check.number(settings.exit_length, "settings.exit_length", 0, 1e12);
    }

    /// The control points are checked by making the map.
    static void check(Check& check, const legato_scroll_field_options& options) {
        check_settings(check, options.settings);
        if (check.count(options.speed_count, "speed_count", 0) && options.speed_count > 0)
            check.given(options.speeds, "speeds");
        if (check.count(options.tempo_count, "tempo_count", 0) && options.tempo_count > 0)
            check.given(options.tempos, "tempos");
        if (check.count(options.object_count, "object_count", 0) && options.object_count > 0)
            check.given(options.objects, "objects");
        check.number(options.base_beat_ms, "base_beat_ms", 0, 1e12);
        check.number(options.tempo_scale, "tempo_scale", -1e12, 1e12);
        for (unsigned i = 0; check.passed() && i < options.object_count; ++i) {
            check.reserved(options.objects[i].reserved, "an object's");
            check.that(options.objects[i].parent >= LEGATO_UNSET && options.objects[i].parent < std::int64_t{i},
                       "objects[%u].parent must be LEGATO_UNSET or the index of an earlier object", i);
        }
    }

    static ScrollOptions convert(const legato_scroll_settings& settings) {
        return {.algorithm = static_cast<ScrollAlgorithm>(settings.algorithm),
                .direction = static_cast<ScrollDirection>(settings.direction),
                .time_range = Duration{settings.time_range},
                .scroll_length = settings.scroll_length,
                .exit_length = settings.exit_length};
    }

    explicit legato_scroll_field(const legato_scroll_field_options& options)
        : Handle{options.allocator}, map{make_map(options)},
          self{map.map, objects_of(options), convert(options.settings), &memory},
          visible(options.object_count, &memory) {}

    ScrollMapResult map;
    ScrollField self;
    std::pmr::vector<legato_visible_object> visible;

private:
    std::pmr::vector<ScrollObject> objects_of(const legato_scroll_field_options& options) const {
        std::pmr::vector<ScrollObject> objects{&memory};
        objects.reserve(options.object_count);
        for (const legato_scroll_object& given : std::span{options.objects, options.object_count}) {
            objects.push_back({.start = game_time(given.start),
                               .duration = Duration{given.duration},
                               .box = {given.left, given.top, given.right, given.bottom},
                               .window = Duration{given.window}});
            if (given.parent != LEGATO_UNSET) objects.back().parent = static_cast<std::size_t>(given.parent);
        }
        return objects;
    }

    ScrollMapResult make_map(const legato_scroll_field_options& options) const {
        std::pmr::vector<ScrollPoint> speeds{&memory};
        for (const auto [time, multiplier] : std::span{options.speeds, options.speed_count})
            speeds.push_back({game_time(time), multiplier});
        if (options.tempo_count == 0) return make_scroll_map(speeds, &memory);

        std::pmr::vector<TempoPoint> tempos{&memory};
        for (const auto [time, beat] : std::span{options.tempos, options.tempo_count})
            tempos.push_back({game_time(time), BeatLength{beat}});
        TempoOptions tempo{.scale = options.tempo_scale};
        if (options.base_beat_ms > 0) tempo.base_beat = BeatLength{options.base_beat_ms};
        for (const legato_scroll_object& object : std::span{options.objects, options.object_count}) {
            const GameTime end =
                detail::add(game_time(object.start), (std::max)(Duration{object.duration}, Duration{}));
            tempo.end = (std::max)(tempo.end.value_or(end), end);
        }
        return make_scroll_map(tempos, speeds, tempo, &memory);
    }
};

legato_scroll_object legato_default_scroll_object() {
    const ScrollBox box;
    return {.left = box.left, .top = box.top, .right = box.right, .bottom = box.bottom, .parent = LEGATO_UNSET};
}

legato_scroll_field_options legato_default_scroll_field_options() {
    const ScrollOptions defaults;
    return {.settings = {.algorithm = static_cast<legato_scroll_algorithm>(defaults.algorithm),
                         .direction = static_cast<legato_scroll_direction>(defaults.direction),
                         .time_range = to_c(defaults.time_range),
                         .scroll_length = defaults.scroll_length,
                         .exit_length = defaults.exit_length},
            .tempo_scale = TempoOptions{}.scale,
            .internal = made_from_defaults};
}

legato_scroll_field* legato_scroll_field_create(const legato_scroll_field_options* options, legato_error* error) {
    auto* field = create<legato_scroll_field>(options, error);
    if (field == nullptr || field->map) return field;
    Check{error}.that(false, "at %g s, %s", to_seconds(field->map.error_time.time_since_epoch()),
                      to_string(field->map.error));
    destroy(field);
    return nullptr;
}

void legato_scroll_field_destroy(legato_scroll_field* field) { destroy(field); }

legato_visible_objects legato_scroll_field_advance(legato_scroll_field* field, legato_game_time now, double factor) {
    std::size_t count = 0;
    for (const VisibleObject& object : field->self.advance(game_time(now), factor))
        field->visible[count++] = {object.index, object.position, object.length};
    return {field->visible.data(), count};
}

legato_indices legato_scroll_field_get_alive(legato_scroll_field* field, legato_game_time now) {
    const std::span<const std::size_t> alive = field->self.alive(game_time(now));
    return {alive.data(), alive.size()};
}

bool legato_scroll_field_set_settings(legato_scroll_field* field, const legato_scroll_settings* settings,
                                      legato_error* error) {
    Check check{error};
    if (!check.given(settings, "settings") || !legato_scroll_field::check_settings(check, *settings)) return false;
    const auto change = [&] { return field->self.set_options(legato_scroll_field::convert(*settings)), true; };
    return check.that(unless_out_of_memory(false, change), "out of memory");
}

legato_outcome legato_scroll_field_set_end(legato_scroll_field* field, size_t index, const legato_game_time* end) {
    if (index >= field->self.size()) return LEGATO_INVALID;
    field->self.set_end(index, end == nullptr ? std::nullopt : std::optional{game_time(*end)});
    return LEGATO_REPLACED;
}

double legato_scroll_field_position_at(const legato_scroll_field* field, legato_game_time time, legato_game_time now) {
    return field->self.scroller().position_at(game_time(time), game_time(now));
}

legato_game_time legato_scroll_field_time_at(const legato_scroll_field* field, double position, legato_game_time now) {
    return to_c(field->self.scroller().time_at(position, game_time(now)));
}

void legato_scroll_field_reset(legato_scroll_field* field) { field->self.reset(); }
