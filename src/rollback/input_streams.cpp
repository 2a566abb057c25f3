#include <legato/rollback/detail/input_streams.hpp>

#include <algorithm>

namespace legato::detail {

InputStreams::InputStreams(std::size_t capacity, std::size_t players, const InputType& type,
                           std::pmr::memory_resource* memory)
    : capacity_{capacity}, rings_{memory}, ticks_(players * capacity, no_tick, memory),
      neutral_(type.neutral.begin(), type.neutral.end(), memory), equivalent_{type.equivalent} {
    LEGATO_ASSERT(!neutral_.empty(), "an input must have a size");
    rings_.reserve(players);
    for (std::size_t player = 0; player < players; ++player) rings_.emplace_back(capacity, neutral_.size(), memory);
}

void InputStreams::cut(std::size_t player, std::int64_t tick) noexcept {
    for (std::int64_t& held : std::span{ticks_}.subspan(player * capacity_, capacity_))
        if (held > tick) held = no_tick;
    lasts_[player] = tick;
}

void InputStreams::clear() noexcept { std::ranges::fill(ticks_, no_tick); }

void InputStreams::write(std::size_t player, std::int64_t tick, std::span<const std::byte> input) noexcept {
    rings_[player].write(tick, 0, input);
    ticks_[place(player, tick)] = tick;
}

InputStreams::Taken InputStreams::push(std::size_t player, std::int64_t first_tick,
                                       std::span<const std::byte> bytes) noexcept {
    Taken taken;
    std::int64_t& last = lasts_[player];
    std::int64_t tick = first_tick;
    for (; !bytes.empty(); bytes = bytes.subspan(neutral_.size()), ++tick) {
        const auto input = bytes.first(neutral_.size());
        if (has(player, tick)) {
            if (!same(input, inputs(player, tick))) ++taken.conflicts;
        } else if (tick > last) {
            write(player, tick, input);
            taken.outcome = has(player, tick + 1) ? Outcome::inserted : Outcome::added;
        }
    }
    while (has(player, last + 1)) ++last;
    return taken;
}

void InputStreams::extend(std::size_t player, std::int64_t tick, std::span<const std::byte> input) noexcept {
    for (std::int64_t& last = lasts_[player]; last < tick; ++last)
        write(player, last + 1, last + 1 == tick ? input : has(player, last) ? inputs(player, last) : neutral());
}

} // namespace legato::detail
