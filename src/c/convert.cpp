#include "convert.hpp"

#include <legato/core/detail/base/finite.hpp>
#include <legato/version.h> // It defines the macros of legato.h again, which the compiler allows only if they agree.

#include <array>
#include <cstring>

namespace legato::c {

// A render time carries more than C needs to see, so the whole of it rides in `internal`.
static_assert(std::is_trivially_copyable_v<RenderTime> && sizeof(RenderTime) < sizeof(legato_render_time::internal));

std::optional<RenderTime> from_c(const legato_render_time* time) noexcept {
    if (time == nullptr || !time->known) return std::nullopt;
    RenderTime result;
    if (time->internal[0] != 0) std::memcpy(static_cast<void*>(&result), &time->internal[1], sizeof result);
    result.time = game_time(time->time);
    result.epoch = time->epoch;
    result.jumped = time->jumped;
    return result;
}

legato_render_time to_c(const std::optional<RenderTime>& time) noexcept {
    if (!time) return {};
    legato_render_time result{
        .time = to_c(time->time), .epoch = time->epoch, .known = true, .jumped = time->jumped, .internal = {1}};
    std::memcpy(&result.internal[1], &*time, sizeof *time);
    return result;
}

Foresight from_c(const legato_foresight& foresight) noexcept {
    return {Duration{foresight.horizon}, Duration{foresight.reach}, foresight.weight};
}

legato_foresight to_c(const Foresight& foresight) noexcept {
    return {.horizon = to_c(foresight.horizon), .reach = to_c(foresight.reach), .weight = foresight.weight};
}

bool check_smoothing(Check& check, const legato_smoothing* smoothing, bool state_is_measured) noexcept {
    if (!check.given(smoothing, "smoothing")) return false;
    const legato_smoothing& given = *smoothing;
    check.reserved(given.reserved, "smoothing");
    check.choice(given.fade, "smoothing.fade", LEGATO_FADE_ADAPTIVE);
    if (given.fade == LEGATO_FADE_NONE) return check.passed();

    if (given.fade == LEGATO_FADE_EASE) {
        check.choice(given.curve, "smoothing.curve", LEGATO_EASE_IN_OUT_QUAD);
        check.duration(given.duration, "smoothing.duration", {}, std::chrono::hours{1});
    } else if (given.fade == LEGATO_FADE_DECAY) {
        check.number(given.keep, "smoothing.keep", 0, 1);
    } else {
        check.number(given.keep_small, "smoothing.keep_small", 0, 1);
        check.number(given.keep_large, "smoothing.keep_large", 0, 1);
        check.number(given.small_at, "smoothing.small_at", 0, detail::largest);
        check.number(given.large_at, "smoothing.large_at", given.small_at, detail::largest);
        check.that(state_is_measured, "LEGATO_FADE_ADAPTIVE needs a field with the flag LEGATO_MEASURED");
    }
    check.number(given.snap_distance, "smoothing.snap_distance", 0, detail::largest);
    check.that(state_is_measured || given.snap_distance == 0,
               "smoothing.snap_distance needs a field with the flag LEGATO_MEASURED");
    return check.passed();
}

SmoothingOptions from_c(const legato_smoothing& smoothing) noexcept {
    constexpr std::array curves{ease::linear,   ease::smoothstep, ease::in_quad,
                                ease::in_cubic, ease::out_cubic,  ease::in_out_quad};
    SmoothingOptions options;
    if (smoothing.snap_distance > 0) options.snap_distance = smoothing.snap_distance;
    switch (smoothing.fade) {
    case LEGATO_FADE_EASE:
        options.fade = EaseOver{Duration{smoothing.duration}, curves[static_cast<std::size_t>(smoothing.curve)]};
        return options;
    case LEGATO_FADE_DECAY: options.fade = Decay{smoothing.keep}; return options;
    case LEGATO_FADE_ADAPTIVE:
        options.fade =
            AdaptiveDecay{smoothing.keep_small, smoothing.keep_large, smoothing.small_at, smoothing.large_at};
        return options;
    default: return no_smoothing;
    }
}

} // namespace legato::c

using namespace legato;
using namespace legato::c;

int32_t legato_get_version() { return LEGATO_VERSION_NUMBER; }

legato_game_time legato_time_of_tick(legato_tick_rate rate, int64_t tick) {
    return is_valid(rate) ? to_c(from_c(rate).time_of(tick)) : 0;
}

int64_t legato_tick_at(legato_tick_rate rate, legato_game_time time) {
    return is_valid(rate) ? from_c(rate).tick_at(game_time(time)) : 0;
}

int64_t legato_unwrap(uint32_t wire, int32_t bits, int64_t newest) {
    if (bits == 8) return unwrap(static_cast<std::uint8_t>(wire), newest);
    if (bits == 16) return unwrap(static_cast<std::uint16_t>(wire), newest);
    return bits == 32 ? unwrap(wire, newest) : wire;
}

const char* legato_outcome_to_string(legato_outcome outcome) {
    return outcome >= 0 && outcome <= LEGATO_FULL ? to_string(static_cast<Outcome>(outcome)) : "unknown";
}

const char* legato_source_to_string(legato_source source) {
    return source <= LEGATO_SOURCE_NEWEST ? to_string(static_cast<Source>(source)) : "unknown";
}

legato_render_time legato_make_render_time(legato_game_time time) { return {.time = time, .known = true}; }

legato_foresight legato_add_foresight(legato_foresight a, legato_foresight b) { return to_c(from_c(a) + from_c(b)); }

legato_smoothing legato_default_smoothing() {
    const AdaptiveDecay adaptive;
    return {.fade = LEGATO_FADE_EASE,
            .curve = LEGATO_EASE_LINEAR,
            .duration = to_c(EaseOver{}.duration),
            .keep = Decay{}.keep,
            .keep_small = adaptive.keep_small,
            .keep_large = adaptive.keep_large,
            .small_at = adaptive.small_at,
            .large_at = adaptive.large_at};
}
