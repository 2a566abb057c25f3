#pragma once

#include <legato/core/detail/store/track.hpp>

#include <algorithm>
#include <memory_resource>
#include <span>
#include <vector>

namespace legato::detail {

/// One id's part of a recording: a track that grows, and an index of its lives.
template <class State>
class Tape {
    using Records = std::pmr::vector<Record<State>>;

public:
    explicit Tape(std::pmr::memory_resource* memory) : track_{Records{memory}}, lives_{memory} {}

    [[nodiscard]] const Track<State, Records>& track() const noexcept { return track_; }
    [[nodiscard]] bool empty() const noexcept { return track_.records().empty(); }

    /// The lives that have not ended before `time`, in order.
    [[nodiscard]] std::span<const Life> lives_from(GameTime time) const noexcept {
        return {std::partition_point(lives_.begin(), lives_.end(), [time](Life life) { return life.end < time; }),
                lives_.end()};
    }
    [[nodiscard]] const Life* life_at(GameTime time) const noexcept {
        const auto later = lives_from(add(time, Duration{1}));
        return !later.empty() && later[0].start <= time ? later.data() : nullptr;
    }

    /// Makes room for `count` more records, and takes what it allocates from `budget`. False if that is too small.
    bool reserve(std::size_t count, std::size_t& budget) {
        const std::size_t capacity = track_.records().capacity(), needed = track_.records().size() + count;
        if (needed <= capacity) return true;
        const std::size_t growth = (std::min)((std::max)({needed - capacity, capacity / 2, std::size_t{8}}), budget);
        if (capacity + growth < needed) return false;
        budget -= growth;
        track_.move_to(Records(capacity + growth, lives_.get_allocator()));
        return true;
    }

    /// Gives back to `budget` any more room than growth would have left.
    void trim(std::size_t& budget) {
        const std::size_t size = track_.records().size(), spare = track_.records().capacity() - size;
        if (spare <= size / 2) return;
        budget += spare;
        track_.move_to(Records(size, lives_.get_allocator()));
    }

    /// Runs `edit(track)`, which writes at `time`, and brings all that follows up to date.
    template <class Edit>
    Outcome write(GameTime time, const Closings& closings, Edit edit) {
        const Outcome outcome = edit(track_);
        if (!accepted(outcome)) return outcome;
        track_.settle(closings, time);

        GameTime start = never;
        for (; !lives_.empty() && lives_.back().end >= time; lives_.pop_back())
            if (lives_.back().start < time) start = lives_.back().start;
        track_.for_each_life(time, start, [this](Life life) { lives_.push_back(life); });
        return outcome;
    }

    /// Drops what no read from `time` on needs.
    void forget_before(GameTime time) {
        const auto& records = track_.records();
        while (!empty() && (records[0].ends() ? records[0].time < time : records.size() > 1 && records[1].time < time))
            track_.forget_oldest();
        lives_.erase(lives_.begin(), lives_.end() - static_cast<std::ptrdiff_t>(lives_from(time).size()));
    }

    /// Keeps its memory.
    void clear() noexcept {
        track_.clear();
        lives_.clear();
    }

private:
    Track<State, Records> track_;
    std::pmr::vector<Life> lives_;
};

} // namespace legato::detail
