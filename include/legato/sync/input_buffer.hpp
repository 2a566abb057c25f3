#pragma once

#include <legato/core/detail/base/saturate.hpp>
#include <legato/core/outcome.hpp>
#include <legato/sync/detail/arrivals.hpp>

#include <algorithm>
#include <cstddef>
#include <memory_resource>
#include <optional>
#include <span>
#include <type_traits>
#include <vector>

namespace legato {

/// Settings of an InputBuffer.
struct InputBufferOptions {
    /// The server's ticks. The client's TickPacer must have the same.
    TickRate rate{60};
    /// How many ticks ahead inputs are kept, from 1 to 65,536. An input further ahead is `premature`.
    std::size_t capacity = 64;
    /// How long the last input stands in for missing ones. Longer rides out longer stalls, and lets a player who has
    /// lost the connection run further.
    Duration max_repeat = std::chrono::milliseconds{500};
};

/// Where a tick's input came from.
enum class InputSource : std::uint8_t {
    fresh,    ///< The client sent it for this tick. All is well.
    repeated, ///< This tick's is missing, so it is the newest before it.
    idle,     ///< It is `Input{}`: there has been none yet, or none for `max_repeat`.
};

/// The enumerator's name.
[[nodiscard]] constexpr const char* to_string(InputSource source) noexcept {
    switch (source) {
    case InputSource::fresh: return "fresh";
    case InputSource::repeated: return "repeated";
    case InputSource::idle: return "idle";
    }
    return "unknown";
}

/// The input that the server runs in one tick.
template <class Input>
struct TickInput {
    Input input{};                          ///< What to simulate.
    InputSource source = InputSource::idle; ///< Whether it is the client's own, or stands in for one that is missing.
};

/// The counters run from construction or reset().
struct InputBufferStats {
    std::size_t buffered = 0;    ///< Inputs that wait for their tick.
    std::uint64_t fresh = 0;     ///< Ticks that had their own input.
    std::uint64_t repeated = 0;  ///< Ticks that had an earlier one.
    std::uint64_t idle = 0;      ///< Ticks that had none.
    std::uint64_t premature = 0; ///< Pushes that reached past the capacity.
};

/// One client's inputs, on the server. They go in as they come, and exactly one comes out for each of the server's
/// ticks, so nothing that a client sends makes it move faster. It never allocates after it is made.
template <class Input>
class InputBuffer {
    static_assert(std::is_default_constructible_v<Input> && std::is_copy_assignable_v<Input>,
                  "legato: an input must be default-constructible and copyable");

public:
    /// Uses the default options.
    InputBuffer() : InputBuffer{InputBufferOptions{}} {}
    /// Takes all its memory from `memory`, at once.
    explicit InputBuffer(const InputBufferOptions& options,
                         std::pmr::memory_resource* memory = std::pmr::get_default_resource())
        : rate_{options.rate}, max_repeats_{rate_.tick_at(GameTime{options.max_repeat})}, arrivals_{rate_},
          slots_{memory}, capacity_{options.capacity} {
        LEGATO_ASSERT(options.capacity >= 1 && options.capacity <= 65'536,
                      "an InputBuffer's capacity must be from 1 to 65,536");
        LEGATO_ASSERT(options.max_repeat >= Duration::zero(), "max_repeat must not be negative");
        slots_.resize(options.capacity);
    }

    /// Takes a packet that arrived at server time `now`, with the inputs of the ticks from `first` on.
    /// The outcome is that of the newest. One that is known is `replaced`. One whose tick has passed is `stale`: it
    /// never gets a tick of its own, but it becomes the input to repeat. No inputs at all is `invalid`.
    /// Unlike other refusals, `stale` and `premature` leave a trace: the packet's inputs that fit are kept, and its
    /// arrival is reported, since that is how the client learns that it is out of step.
    Outcome push(GameTime now, std::int64_t first, std::span<const Input> inputs) {
        restore();
        const std::int64_t end = detail::add(first, static_cast<std::int64_t>(inputs.size()));
        if (inputs.empty() || end == INT64_MAX) return Outcome::invalid;
        const auto input_of = [&](std::int64_t tick) -> const Input& {
            return inputs[static_cast<std::size_t>(tick - first)];
        };
        arrivals_.note(now, first, end - 1);

        const std::int64_t open = next_.value_or(rate_.tick_at(now));
        const std::int64_t shut = detail::add(open, capacity());
        Outcome outcome = Outcome::stale;
        if (first < open) hold((std::min)(end, open) - 1, input_of((std::min)(end, open) - 1));
        for (std::int64_t tick = (std::max)(first, open); tick < (std::min)(end, shut); ++tick)
            outcome = store(tick, input_of(tick));
        if (end <= shut) return outcome;
        ++stats_.premature;
        return Outcome::premature;
    }
    /// The same, for one input.
    Outcome push(GameTime now, std::int64_t tick, const Input& input) { return push(now, tick, {&input, 1}); }

    /// The input to simulate `tick` with. Call it once for each tick, in order. The inputs of skipped ticks are
    /// dropped. If the server's ticks start anew, call reset() first.
    [[nodiscard]] TickInput<Input> take(std::int64_t tick) {
        restore();
        if (next_ == tick)
            release(slot_of(tick), tick);
        else
            for (Slot& slot : slots_) release(slot, tick);
        const bool due = !next_ || tick >= *next_;
        if (due) next_ = detail::add(tick, 1);

        if (due && held_.tick == tick) {
            ++stats_.fresh;
            return {held_.input, InputSource::fresh};
        }
        if (held_.tick && detail::sub(tick, *held_.tick) <= max_repeats_) {
            ++stats_.repeated;
            return {held_.input, InputSource::repeated};
        }
        ++stats_.idle;
        return {};
    }

    /// What to tell the client's TickPacer: the least early input since the last report. Call it for each snapshot.
    [[nodiscard]] InputReport report(GameTime now) noexcept { return arrivals_.report(now); }

    /// Counters since construction or reset().
    [[nodiscard]] InputBufferStats stats() const noexcept { return stats_; }

    /// As newly made, with the same options.
    void reset() noexcept {
        for (Slot& slot : slots_) slot.tick.reset();
        held_.tick.reset();
        next_.reset();
        newest_ = INT64_MIN;
        arrivals_.reset();
        stats_ = {};
    }

private:
    struct Slot {
        std::optional<std::int64_t> tick;
        Input input{};
    };

    /// A move takes the slots. What it leaves starts afresh when it is next used.
    void restore() {
        if (!slots_.empty()) return;
        slots_.resize(capacity_);
        reset();
    }

    [[nodiscard]] std::int64_t capacity() const noexcept { return static_cast<std::int64_t>(slots_.size()); }
    [[nodiscard]] Slot& slot_of(std::int64_t tick) noexcept {
        const std::int64_t place = tick % capacity();
        return slots_[static_cast<std::size_t>(place < 0 ? place + capacity() : place)];
    }

    Outcome store(std::int64_t tick, const Input& input) {
        Slot& slot = slot_of(tick);
        const Outcome outcome = slot.tick == tick ? Outcome::replaced
                                : tick > newest_  ? Outcome::added
                                                  : Outcome::inserted;
        if (!slot.tick) ++stats_.buffered;
        slot.tick = tick;
        slot.input = input;
        newest_ = (std::max)(newest_, tick);
        return outcome;
    }

    void hold(std::int64_t tick, const Input& input) {
        if (held_.tick >= tick) return;
        held_.tick = tick;
        held_.input = input;
    }

    /// Empties a slot whose time has come by `tick`.
    void release(Slot& slot, std::int64_t tick) {
        if (!slot.tick || *slot.tick > tick) return;
        hold(*slot.tick, slot.input);
        slot.tick.reset();
        --stats_.buffered;
    }

    TickRate rate_;
    std::int64_t max_repeats_;
    detail::Arrivals arrivals_;
    std::pmr::vector<Slot> slots_;
    std::size_t capacity_;
    Slot held_;                        ///< The newest input whose tick has come.
    std::optional<std::int64_t> next_; ///< The first tick that has not been taken.
    std::int64_t newest_ = INT64_MIN;
    InputBufferStats stats_;
};

} // namespace legato
