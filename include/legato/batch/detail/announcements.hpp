#pragma once

#include <legato/batch/detail/ring.hpp>
#include <legato/core/outcome.hpp>

#include <array>

namespace legato::detail::batch {

/// The despawns that lie ahead of the newest row. With a row each, a few of them would fill the ring and shut out the
/// snapshots. So they share the ring's spare row until a snapshot reaches them: there, a slot's flags count its
/// despawns, and its pose holds their times.
class Announcements {
public:
    /// The times of one slot, rising. A pose has room for three.
    struct Times {
        std::array<GameTime, 3> at{};
        std::size_t count = 0;
    };

    [[nodiscard]] static Times of(const Ring& ring, std::size_t slot) noexcept;

    /// Both are `never` while there is none.
    [[nodiscard]] GameTime earliest() const noexcept { return earliest_; }
    [[nodiscard]] GameTime latest() const noexcept { return latest_; }

    /// A slot keeps its earliest times. `full` tells that this one is later than all of them.
    Outcome add(Ring& ring, std::size_t slot, GameTime time) noexcept;

    /// Removes each despawn for which `take(slot, time)` is true.
    template <class Take>
    void remove_if(Ring& ring, Take take) {
        clear();
        for (std::size_t slot = 0; slot < ring.slot_count(); ++slot) {
            if (ring.spare().flags[slot] == 0) continue;
            const Times all = of(ring, slot);
            Times kept;
            for (std::size_t i = 0; i < all.count; ++i)
                if (!take(slot, all.at[i])) kept.at[kept.count++] = all.at[i];
            put(ring, slot, kept);
        }
    }

    void clear() noexcept { earliest_ = latest_ = never; }

private:
    void put(Ring& ring, std::size_t slot, const Times& times) noexcept;

    GameTime earliest_ = never, latest_ = never;
};

} // namespace legato::detail::batch
