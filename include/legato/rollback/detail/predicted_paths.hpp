#pragma once

#include <legato/core/assert.hpp>
#include <legato/core/outcome.hpp>
#include <legato/core/tick_range.hpp>
#include <legato/rollback/detail/tick_index.hpp>

#include <algorithm>
#include <memory_resource>
#include <vector>

namespace legato::detail {

/// The predicted state of each entity after each of the latest ticks. A tick in which it did not exist has none.
template <class State>
class PredictedPaths {
public:
    struct Point {
        std::int64_t tick = INT64_MIN;
        std::uint32_t frame = 0; ///< In which it was pushed.
        State state{};
    };

    PredictedPaths(std::size_t entities, std::size_t capacity, std::pmr::memory_resource* memory)
        : capacity_{checked(capacity)}, points_(entities * capacity, memory) {}

    [[nodiscard]] std::int64_t capacity() const noexcept { return static_cast<std::int64_t>(capacity_); }

    Outcome push(std::size_t entity, std::int64_t tick, const State& state) {
        Point& point = points_[index(entity, tick)];
        const Outcome outcome = point.tick == tick ? Outcome::replaced : Outcome::added;
        point.tick = tick;
        point.frame = frame_;
        point.state = state;
        return outcome;
    }

    /// These ticks ran in this frame. What they did not push again never happened.
    void forget_unpushed(std::size_t entity, TickRange ticks) noexcept {
        for (std::int64_t back = 0; back < (std::min)(ticks.count, capacity()); ++back) {
            Point& point = points_[index(entity, ticks.last() - back)];
            if (point.frame != frame_ || point.tick != ticks.last() - back) point.tick = INT64_MIN;
        }
    }
    void end_frame() noexcept { ++frame_; }

    /// These three give null if there is none.
    [[nodiscard]] const Point* at(std::size_t entity, std::int64_t tick) const noexcept {
        const Point& point = points_[index(entity, tick)];
        return point.tick == tick ? &point : nullptr;
    }
    [[nodiscard]] const Point* last_until(std::size_t entity, std::int64_t tick) const noexcept {
        for (std::int64_t back = 0; back < capacity(); ++back)
            if (const Point* point = at(entity, tick - back)) return point;
        return nullptr;
    }
    [[nodiscard]] const Point* first_from(std::size_t entity, std::int64_t tick, std::int64_t head) const noexcept {
        for (tick = (std::max)(tick, head - capacity() + 1); tick <= head; ++tick)
            if (const Point* point = at(entity, tick)) return point;
        return nullptr;
    }

    void clear(std::size_t entity) noexcept {
        for (std::size_t i = 0; i < capacity_; ++i) points_[entity * capacity_ + i].tick = INT64_MIN;
    }
    /// Gives `to` the points that only `from` has.
    void merge(std::size_t to, std::size_t from) {
        for (std::size_t i = 0; i < capacity_; ++i)
            if (points_[from * capacity_ + i].tick > points_[to * capacity_ + i].tick)
                points_[to * capacity_ + i] = points_[from * capacity_ + i];
    }

private:
    static std::size_t checked(std::size_t capacity) {
        LEGATO_ASSERT(capacity >= 2 && capacity <= 65'536, "a PredictedScene's capacity must be from 2 to 65,536");
        return capacity;
    }

    [[nodiscard]] std::size_t index(std::size_t entity, std::int64_t tick) const noexcept {
        return entity * capacity_ + ring_index(tick, capacity_);
    }

    std::size_t capacity_;
    std::pmr::vector<Point> points_;
    std::uint32_t frame_ = 0;
};

} // namespace legato::detail
