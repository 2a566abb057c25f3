#pragma once

#include <legato/core/outcome.hpp>
#include <legato/rollback/rollback_report.hpp>

#include <memory_resource>
#include <utility>
#include <vector>

namespace legato::detail {

/// The recent checksums of every peer, and the first pair that differs.
class Checksums {
public:
    Checksums(const RollbackOptions& options, std::pmr::memory_resource* memory);

    /// Whether the game must give a sum for this run of `tick`. If so, an earlier one no longer counts.
    bool request(std::int64_t tick) noexcept;
    Outcome push(std::int64_t tick, std::uint64_t sum) noexcept;
    /// Sums up to `tick` are final, once the requested ones are in.
    void confirm(std::int64_t tick) noexcept;
    void observe(std::size_t peer, std::span<const TickChecksum> sums) noexcept;
    /// For a leaver. It may have confirmed ticks with inputs that the survivors never get.
    void forget(std::size_t peer) noexcept;
    void fill(RollbackReport& report) const noexcept;
    void restart(std::int64_t tick) noexcept;

    std::optional<Desync> take_desync() noexcept { return std::exchange(desync_, std::nullopt); }

private:
    /// More than the longest window and delay, by which two peers' confirmed ticks can differ.
    static constexpr std::size_t kept = 512;

    struct Entry {
        std::int64_t tick = INT64_MIN;
        std::uint64_t sum = 0;
        bool given = false;
    };

    [[nodiscard]] std::size_t place(std::size_t peer, std::int64_t tick) const noexcept;
    [[nodiscard]] std::int64_t checked_at_or_before(std::int64_t tick) const noexcept;
    void compare(std::int64_t tick) noexcept;
    void report(const Desync& desync) noexcept;

    std::size_t self_, peers_;
    bool sync_test_;
    std::int64_t interval_, confirmed_ = 0;
    std::pmr::vector<Entry> entries_;
    std::optional<Desync> desync_;
    bool reported_ = false;
};

} // namespace legato::detail
