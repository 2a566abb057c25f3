#pragma once

#include <legato/core/outcome.hpp>
#include <legato/rollback/detail/input_rows.hpp>

namespace legato::detail {

/// All that a match knows of the game's input type.
struct InputType {
    /// What an absent player does. Its size is that of every input. It is copied.
    std::span<const std::byte> neutral;
    /// Whether two inputs whose bytes differ are the same even so. May be null.
    bool (*equivalent)(const std::byte* a, const std::byte* b) = nullptr;
};

/// Each player's own inputs, as they were read or have arrived.
class InputStreams {
public:
    struct Taken {
        Outcome outcome = Outcome::duplicate;
        std::uint64_t conflicts = 0;
    };

    InputStreams(std::size_t capacity, std::size_t players, const InputType& type, std::pmr::memory_resource* memory);

    /// Forgets the player's inputs after `tick`.
    void cut(std::size_t player, std::int64_t tick) noexcept;
    /// The player has no input from its last one up to `tick`.
    void skip_to(std::size_t player, std::int64_t tick) noexcept { lasts_[player] = tick; }
    void clear() noexcept;

    Taken push(std::size_t player, std::int64_t first_tick, std::span<const std::byte> bytes) noexcept;
    /// Gives `tick` this input, and any ticks before it the last one. Nothing if `tick` has one.
    void extend(std::size_t player, std::int64_t tick, std::span<const std::byte> input) noexcept;

    /// Nothing is missing up to this tick.
    [[nodiscard]] std::int64_t last(std::size_t player) const noexcept { return lasts_[player]; }
    [[nodiscard]] bool has(std::size_t player, std::int64_t tick) const noexcept {
        return ticks_[place(player, tick)] == tick;
    }
    [[nodiscard]] std::span<const std::byte> inputs(std::size_t player, std::int64_t first,
                                                    std::int64_t count = 1) const noexcept {
        return rings_[player].rows(first, count);
    }
    [[nodiscard]] std::span<const std::byte> neutral() const noexcept { return neutral_; }
    [[nodiscard]] bool same(std::span<const std::byte> a, std::span<const std::byte> b) const noexcept {
        return std::memcmp(a.data(), b.data(), a.size()) == 0 ||
               (equivalent_ != nullptr && equivalent_(a.data(), b.data()));
    }

private:
    static constexpr std::int64_t no_tick = INT64_MIN;

    [[nodiscard]] std::size_t place(std::size_t player, std::int64_t tick) const noexcept {
        return player * capacity_ + (static_cast<std::size_t>(tick) & (capacity_ - 1));
    }
    void write(std::size_t player, std::int64_t tick, std::span<const std::byte> input) noexcept;

    std::size_t capacity_;
    std::pmr::vector<ByteRing> rings_;
    std::pmr::vector<std::int64_t> ticks_; ///< The tick whose input each place of the rings holds.
    std::pmr::vector<std::byte> neutral_;
    std::array<std::int64_t, max_rollback_players> lasts_{};
    bool (*equivalent_)(const std::byte*, const std::byte*);
};

} // namespace legato::detail
