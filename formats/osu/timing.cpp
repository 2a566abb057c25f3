#include "formats/osu/timing.hpp"

#include "formats/text.hpp"

#include <algorithm>

namespace legato::formats::osu {

void Timing::read(Fields& fields, double offset) {
    const double time = fields.number(0, "the time") + offset;
    const bool sets_tempo = !fields.has(6) || fields.text(6).starts_with('1');
    const bool no_beat = !sets_tempo && lower_case(fields.text(1)) == "nan";
    const double beat = no_beat ? 0 : fields.number(1, "the beat length");
    const auto optional = [&](std::size_t index, std::string_view name) {
        return fields.has(index) ? fields.integer(index, name) : 0;
    };
    const int meter = optional(2, "the meter");
    if (meter < 0) fields.refuse("the meter is negative");
    optional(3, "the sample set");
    optional(4, "the sample index");
    optional(5, "the volume");
    const int effects = optional(7, "the effects field");
    const bool kiai = (effects & 1) != 0, omits_first_line = (effects & 8) != 0;
    if (fields.bad()) return;

    const Speed speed{.scroll = beat < 0 ? std::clamp(100 / -beat, 0.01, 10.0) : 1, .kiai = kiai};
    if (group_ && group_->time != time) close_group();
    if (!group_) group_ = {.time = time, .tempo = {}, .speed = speed};
    if (!sets_tempo)
        group_->speed = speed;
    else if (!group_->tempo)
        group_->tempo = {.beat = std::clamp(beat, 6.0, 60'000.0), .meter = {meter == 0 ? 4 : meter, omits_first_line}};
}

void Timing::close_group() {
    if (!group_) return;
    if (group_->tempo) tempos_.insert_or_assign(tempos_.end(), group_->time, *group_->tempo);
    if (group_->speed != speed_at(group_->time)) speeds_.insert_or_assign(speeds_.end(), group_->time, group_->speed);
    group_.reset();
}

void Timing::finish(Beatmap& map) {
    close_group();
    for (auto point = speeds_.begin(); point != speeds_.end();) {
        const bool repeats = point != speeds_.begin() && std::prev(point)->second == point->second;
        point = repeats ? speeds_.erase(point) : std::next(point);
    }

    auto tempo = tempos_.begin();
    auto speed = speeds_.begin();
    GameTime previous = GameTime::min();
    while (tempo != tempos_.end() || speed != speeds_.end()) {
        const bool tempo_first = speed == speeds_.end() || (tempo != tempos_.end() && tempo->first <= speed->first);
        const double exact = tempo_first ? tempo->first : speed->first;
        // Points less than a nanosecond apart stay apart, short of crossing onto a whole millisecond.
        GameTime time = std::max(to_time(exact), previous);
        if (time == previous && (time + Duration{1}).time_since_epoch() % std::chrono::milliseconds{1} != Duration{})
            time += Duration{1};
        previous = time;

        if (tempo_first) {
            map.tempos.push_back({time, BeatLength{tempo->second.beat}});
            map.meters.push_back(tempo++->second.meter);
        }
        if (speed != speeds_.end() && speed->first == exact) map.speeds.push_back({time, speed++->second.scroll});
    }
}

Timing::Speed Timing::speed_at(double time) const {
    if (!speeds_.empty() && speeds_.rbegin()->first <= time) return speeds_.rbegin()->second;
    const auto next = speeds_.upper_bound(time);
    return next == speeds_.begin() ? Speed{} : std::prev(next)->second;
}

double Timing::slider_speed_at(double time) const { return std::max(speed_at(time).scroll, 0.1); }

double Timing::beat_at(double time) const {
    if (tempos_.empty()) return 1000;
    const auto next = tempos_.upper_bound(time);
    return (next == tempos_.begin() ? next : std::prev(next))->second.beat;
}

} // namespace legato::formats::osu
