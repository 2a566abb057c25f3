#pragma once

#include "formats/osu/chart.hpp"

#include <legato/core/assert.hpp>
#include <legato/scroll/field.hpp>

#include <algorithm>
#include <cmath>

namespace legato::test {

inline void check_error(const formats::Error& error) {
    LEGATO_ASSERT(error.file.starts_with("input") && !error.cause.empty(), "an error names file and cause");
}

/// Whatever map is accepted must also scroll.
inline void check_map(const formats::Result<formats::osu::Beatmap>& result) {
    namespace osu = formats::osu;
    if (!result) return check_error(result.error());
    const osu::Beatmap& map = result.value();
    LEGATO_ASSERT(std::ranges::is_sorted(map.objects, {}, &osu::HitObject::start), "objects are in time order");
    LEGATO_ASSERT(std::ranges::is_sorted(map.tempos, {}, &TempoPoint::time), "tempos are in time order");
    LEGATO_ASSERT(std::ranges::is_sorted(osu::bar_lines(map)), "bar lines are in time order");

    ScrollField field{osu::scroll_map(map), osu::scroll_objects(map, 40), osu::scroll_options(map)};
    for (std::size_t index = 0; index < map.objects.size(); index += 1 + map.objects.size() / 64) {
        const osu::HitObject& object = map.objects[index];
        LEGATO_ASSERT(object.start <= object.end && object.column < map.columns, "an object is on the field");
        for (const GameTime now : {object.start, object.end}) {
            const auto visible = field.advance(now);
            const auto found = std::ranges::find(visible, index, &VisibleObject::index);
            LEGATO_ASSERT(found != visible.end(), "an object on the hit line is visible");
            LEGATO_ASSERT(std::isfinite(found->position) && found->length >= 0, "its layout is sound");
        }
    }
}

} // namespace legato::test
