#include <legato/rollback/detail/spectator_feed.hpp>

#include <legato/core/detail/base/finite.hpp>
#include <legato/core/detail/base/saturate.hpp>

#include <algorithm>
#include <bit>

namespace legato::detail {
namespace {

SpectatorOptions checked_spectator(const SpectatorOptions& options) {
    constexpr std::int64_t tick_limit = std::int64_t{1} << 60;
    LEGATO_ASSERT(options.players >= 1 && options.players <= max_rollback_players, "players must be from 1 to 32");
    LEGATO_ASSERT(options.first_tick >= -tick_limit && options.first_tick <= tick_limit,
                  "first_tick must be within 2^60 of zero");
    LEGATO_ASSERT(options.capacity >= 1 && options.capacity <= 65'536, "capacity must be from 1 to 65,536 ticks");
    LEGATO_ASSERT(options.buffer >= 0 && options.buffer <= static_cast<std::int64_t>(options.capacity / 4),
                  "buffer must be from 0 to a quarter of capacity");
    LEGATO_ASSERT(within(options.catch_up_speed, 16) && options.catch_up_speed >= 1,
                  "catch_up_speed must be from 1 to 16");
    return options;
}

} // namespace

SpectatorFeed::SpectatorFeed(const SpectatorOptions& options, std::size_t input_size, std::pmr::memory_resource* memory)
    : options_{checked_spectator(options)}, input_size_{input_size},
      rows_{std::bit_ceil(options.capacity), options.players, input_size, memory}, metronome_{options.rate},
      steps_{memory} {
    steps_.reserve(max_steps());
    reset();
}

void SpectatorFeed::reset() noexcept {
    metronome_ = Metronome{options_.rate};
    tick_ = received_ = options_.first_tick - 1;
    buffering_ = Duration::zero();
    hurrying_ = false;
    stats_ = {};
}

std::size_t SpectatorFeed::max_steps() const noexcept {
    return static_cast<std::size_t>(static_cast<double>(RollbackOptions{}.max_ticks_per_frame) *
                                    options_.catch_up_speed);
}

bool SpectatorFeed::is_well_formed(const ConfirmedInputs<std::byte>& confirmed) const noexcept {
    const auto is_final = [](InputStatus status) {
        return status == InputStatus::known || status == InputStatus::absent;
    };
    return is_sane_tick(confirmed.first_tick) && confirmed.status.size() % options_.players == 0 &&
           confirmed.inputs.size() == confirmed.status.size() * input_size_ &&
           std::ranges::all_of(confirmed.status, is_final);
}

Outcome SpectatorFeed::push(const ConfirmedInputs<std::byte>& confirmed) noexcept {
    const bool well_formed = is_well_formed(confirmed);
    if (!well_formed || confirmed.first_tick > wanted()) {
        ++stats_.refused;
        return well_formed ? Outcome::premature : Outcome::invalid;
    }
    const auto ticks = static_cast<std::int64_t>(confirmed.status.size() / options_.players);
    const std::int64_t last = confirmed.first_tick + ticks - 1;
    const std::int64_t room = tick_ + static_cast<std::int64_t>(options_.capacity);
    if (last <= received_) return Outcome::duplicate;
    if (received_ == room || rows_.moved_from()) return Outcome::full;

    while (received_ < std::min(last, room)) {
        std::size_t i = static_cast<std::size_t>(++received_ - confirmed.first_tick) * options_.players;
        for (std::size_t player = 0; player < options_.players; ++player, ++i)
            rows_.write(received_, player, confirmed.inputs.subspan(i * input_size_, input_size_), confirmed.status[i]);
    }
    return Outcome::added;
}

RollbackPlan<std::byte> SpectatorFeed::advance(LocalTime now) {
    const std::int64_t due = metronome_.begin_frame(now, static_cast<std::int64_t>(max_steps()));
    const std::int64_t held = rows_.moved_from() ? 0 : received_ - tick_;
    if (buffering_ && held > 0) {
        // The wait ends by time too, or the last ticks of a match would never play.
        *buffering_ = add(*buffering_, metronome_.elapsed());
        if (held > options_.buffer || *buffering_ > options_.rate.time_of(options_.buffer).time_since_epoch())
            buffering_.reset();
    }
    const TickRange ticks{tick_ + 1, buffering_ ? 0 : std::min(due, held)};
    steps_.clear();
    for (const std::int64_t tick : ticks) {
        const ConfirmedInputs<std::byte> row = rows_.rows(tick, 1);
        steps_.push_back({.tick = tick, .run = true, .inputs = row.inputs, .status = row.status});
    }
    tick_ = ticks.last();

    const bool stalled = ticks.count < due;
    if (stalled && !buffering_) buffering_ = Duration::zero();
    hurrying_ = received_ - tick_ > (hurrying_ ? options_.buffer : 2 * options_.buffer + 1);
    metronome_.end_frame(stalled, hurrying_ ? options_.catch_up_speed : 1);
    stats_.ticks += static_cast<std::uint64_t>(ticks.count);
    if (stalled) ++stats_.stalls;
    return {steps_, ticks, 0, tick_, metronome_.elapsed(), metronome_.alpha(), stalled};
}

} // namespace legato::detail
