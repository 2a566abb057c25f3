#pragma once

#include <legato/core/detail/store/read.hpp>
#include <legato/core/detail/store/ring.hpp>
#include <legato/core/detail/store/stamp_guard.hpp>
#include <legato/core/detail/store/validate.hpp>
#include <legato/core/outcome.hpp>
#include <legato/core/sample.hpp>
#include <legato/core/stamp.hpp>

#include <array>
#include <memory_resource>
#include <optional>
#include <vector>

namespace legato {

/// As a History's capacity: it is set at run time, and the snapshots live in a memory resource.
inline constexpr std::size_t dynamic_capacity = SIZE_MAX;

/// The most snapshots that a history can hold.
inline constexpr std::size_t max_capacity = std::size_t{1} << 24;

/// For a History with `dynamic_capacity`.
struct HistoryOptions {
    /// Snapshots kept, at least 2. Too few for the delay, and reads come back `clamped`.
    std::size_t capacity = default_capacity;
};

namespace detail {

constexpr std::size_t checked_capacity(std::size_t capacity) {
    LEGATO_ASSERT(capacity >= 2 && capacity <= max_capacity, "a history's capacity must be from 2 to 16,777,216");
    return capacity;
}

/// A ring in a memory resource. A move leaves it empty, and it allocates again when it is next written.
template <class Entry>
class DynamicRing : public Ring<std::pmr::vector<Entry>> {
    using Base = Ring<std::pmr::vector<Entry>>;

public:
    DynamicRing(std::size_t capacity, std::pmr::memory_resource* memory)
        : Base{std::pmr::vector<Entry>(capacity, memory)}, capacity_{capacity} {}
    DynamicRing(const DynamicRing&) = default;
    DynamicRing& operator=(const DynamicRing&) = default;
    DynamicRing(DynamicRing&& other) noexcept : Base{static_cast<Base&&>(other)}, capacity_{other.capacity_} {
        other.clear();
    }
    DynamicRing& operator=(DynamicRing&& other) noexcept {
        Base::operator=(static_cast<Base&&>(other));
        capacity_ = other.capacity_;
        other.clear();
        return *this;
    }
    ~DynamicRing() = default;

    [[nodiscard]] std::size_t capacity() const noexcept { return capacity_; }
    void restore() {
        if (this->empty()) this->storage().resize(capacity_);
    }

private:
    std::size_t capacity_;
};

/// Lets the other views search a History as it does itself.
struct Access {
    template <class History>
    static constexpr const auto& ring(const History& history) noexcept {
        return history.ring_;
    }
};

} // namespace detail

/// The newest snapshots of one thing, sorted by stamp. It never allocates after it is made.
template <class State, std::size_t Capacity = default_capacity, const auto& Rules = rules_of<State>>
class History {
    static constexpr bool dynamic = Capacity == dynamic_capacity;
    static_assert(dynamic || (Capacity >= 2 && Capacity <= max_capacity),
                  "legato: a history's capacity must be from 2 to 16,777,216");
    static_assert(detail::IsRule<detail::RuleType<State, Rules>>);

    using Ring = std::conditional_t<dynamic, detail::DynamicRing<Snapshot<State>>,
                                    detail::Ring<std::array<Snapshot<State>, dynamic ? 1 : Capacity>>>;

public:
    /// An empty history that holds its snapshots in place.
    History()
        requires(!dynamic)
    = default;
    /// Uses the default options.
    History()
        requires dynamic
        : History{HistoryOptions{}} {}
    /// All its memory comes from `memory`.
    explicit History(const HistoryOptions& options,
                     std::pmr::memory_resource* memory = std::pmr::get_default_resource())
        requires dynamic
        : ring_{detail::checked_capacity(options.capacity), memory} {}

    /// A late snapshot is `inserted`, and one with a known stamp `replaced`. When full, the oldest is dropped, and
    /// one older still is `stale`. A state that is not finite is `invalid`. A new epoch empties the history first.
    Outcome push(Stamp stamp, const State& state, Marks marks = {}) {
        if (!is_finite<State, Rules>(state)) return Outcome::invalid;
        Snapshot<State> snapshot{stamp.time, state, marks}; // `state` may be one of ours, about to be moved.
        const detail::EpochStep epoch = detail::follow(timeline_, stamp);
        if (epoch == detail::EpochStep::older) return Outcome::stale;
        if (epoch == detail::EpochStep::newer) ring_.clear();
        if constexpr (dynamic) ring_.restore();

        if (empty() || stamp.time > ring_.back().time) [[likely]] {
            if (ring_.full()) ring_.drop_oldest(1);
            ring_.append(stamp.time) = std::move(snapshot);
            return Outcome::added;
        }
        return insert(std::move(snapshot));
    }

    /// The state at `time`, standing still past both ends; nothing if empty. With no time, or a time from another
    /// epoch, it gives the newest state.
    [[nodiscard]] std::optional<Sample<State>> sample(const std::optional<RenderTime>& time) const {
        std::optional<Sample<State>> result;
        if (empty()) return result;
        if (time && detail::same_timeline(timeline_.epoch, time->epoch))
            detail::read_sample<Rules>(result.emplace(), detail::bracket_in<State>(ring_, time->time), time->time);
        else
            result = {newest().state, Source::newest, newest().time, newest().time};
        return result;
    }

    /// The same, written straight into `out`, which saves a copy. If empty, it leaves `out` alone and gives `none`.
    LEGATO_FLATTEN Source sample_into(const std::optional<RenderTime>& time, State& out) const {
        if (empty()) return Source::none;
        if (time && detail::same_timeline(timeline_.epoch, time->epoch)) [[likely]]
            return detail::read_state<Rules>(out, detail::bracket_in<State>(ring_, time->time), time->time);
        out = ring_.back().state;
        return Source::newest;
    }

    /// It holds no snapshot.
    [[nodiscard]] bool empty() const noexcept { return ring_.empty(); }
    /// The snapshots that it holds.
    [[nodiscard]] std::size_t size() const noexcept { return ring_.size(); }
    /// The most that it can hold.
    [[nodiscard]] std::size_t capacity() const noexcept { return ring_.capacity(); }
    /// That of its snapshots, or 0 if they had plain times.
    [[nodiscard]] Epoch epoch() const noexcept { return timeline_.epoch; }

    /// 0 is the oldest.
    [[nodiscard]] const Snapshot<State>& operator[](std::size_t index) const {
        LEGATO_ASSERT(index < size(), "this History has no such snapshot; check empty() or size() first");
        return ring_[index];
    }
    /// It must not be empty.
    [[nodiscard]] const Snapshot<State>& oldest() const { return (*this)[0]; }
    /// It must not be empty.
    [[nodiscard]] const Snapshot<State>& newest() const { return (*this)[size() - 1]; }

    /// Forgets every snapshot, and the epoch.
    void reset() noexcept {
        ring_.clear();
        guard_.reset();
        timeline_ = {};
    }

private:
    friend struct detail::Access;
    friend struct detail::Inspector;

    Outcome insert(Snapshot<State> snapshot) {
        const GameTime time = snapshot.time;
        if (ring_.full() && guard_.outvotes(time, ring_, ring_.back().time))
            ring_.drop_newest(ring_.size() - ring_.count_until(time));
        const auto placed = ring_.place(time);
        if (placed.entry != nullptr) *placed.entry = std::move(snapshot);
        return placed.outcome;
    }

    void validate() const {
        ring_.validate();
        for (std::size_t i = 0; i < size(); ++i)
            LEGATO_ASSERT((is_finite<State, Rules>(ring_[i].state)), "a stored state is not finite");
    }

    detail::TimelineId timeline_;
    Ring ring_;
    detail::StampGuard guard_;
};

} // namespace legato
