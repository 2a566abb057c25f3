#pragma once

#include <legato/core/detail/base/saturate.hpp>
#include <legato/core/detail/store/ring.hpp>

#include <memory_resource>
#include <vector>

namespace legato::detail {

/// The inputs that were held lately, and in what steps the rule ran under each.
template <class Input>
class HeldLog {
public:
    /// A stretch of time under one input. It begins where the one before ends.
    struct Run {
        GameTime time{}; ///< Its end.
        Duration length{};
        std::int64_t steps = 0;
        bool active = true;
        Input input{};
    };

    HeldLog(std::size_t capacity, std::pmr::memory_resource* memory)
        : capacity_{checked(capacity)}, memory_{memory}, runs_{Slots(capacity, memory)} {}

    /// Notes `steps` equal steps from `from` up to `to`. They extend the newest run unless `cut` was called.
    /// Gives the end of the run that had to go, or `earliest_time`.
    GameTime record(GameTime from, GameTime to, std::int64_t steps, const Input& input, bool active) {
        if (hollow()) runs_ = Ring<Slots>{Slots(capacity_, memory_)};
        const Duration length = sub(to, from);
        if (open_ && !empty() && alike(runs_.back(), length, steps)) {
            Run& run = runs_[runs_.size() - 1];
            run.time = to;
            run.length = add(run.length, length);
            run.steps += steps;
            return earliest_time;
        }
        const GameTime forgotten = runs_.full() ? runs_[0].time : earliest_time;
        if (Run* const run = runs_.place(to).entry) *run = {to, length, steps, active, input};
        open_ = true;
        return forgotten;
    }
    void cut() noexcept { open_ = false; }

    /// Calls `visit(run, from)` for each run that ends after `since`, oldest first, with the start of that part of
    /// it. The oldest run also stands for all the time before it.
    template <class Visit>
    void since(GameTime from, Visit visit) {
        if (empty()) return;
        for (std::size_t i = runs_.count_until(from); i < runs_.size(); ++i) {
            visit(runs_[i], from);
            from = runs_[i].time;
        }
    }

    [[nodiscard]] bool empty() const noexcept { return hollow() || runs_.empty(); }
    void clear() noexcept {
        runs_.clear();
        cut();
    }

private:
    using Slots = std::pmr::vector<Run>;

    /// It was moved from.
    [[nodiscard]] bool hollow() const noexcept { return runs_.capacity() == 0; }

    /// A run is replayed in steps of its mean length, so it takes only steps within a factor of two of that.
    static bool alike(const Run& run, Duration length, std::int64_t steps) noexcept {
        const Duration mean = run.length / run.steps, step = length / steps;
        return step / 2 <= mean && mean / 2 <= step;
    }

    static std::size_t checked(std::size_t capacity) {
        LEGATO_ASSERT(capacity >= 1 && capacity <= 65'536, "a HeldInputPredictor's capacity must be from 1 to 65,536");
        return capacity;
    }

    std::size_t capacity_;
    std::pmr::memory_resource* memory_;
    Ring<Slots> runs_;
    bool open_ = false;
};

} // namespace legato::detail
