#pragma once

#include <legato/core/assert.hpp>
#include <legato/core/detail/base/ticks.hpp>

#include <algorithm>
#include <cstddef>
#include <memory_resource>
#include <span>
#include <utility>
#include <vector>

namespace legato::detail {

/// The state after a base tick, then the input of each later tick and the state that it led to.
/// It is a window that slides along two arrays and moves back when it meets their end, so it is always contiguous.
template <class State, class Input>
class TickLog {
public:
    TickLog(std::size_t capacity, std::pmr::memory_resource* memory)
        : capacity_{checked(capacity)}, inputs_{memory}, states_{memory} {
        restore();
    }
    TickLog(const TickLog&) = default;
    TickLog(TickLog&& other) noexcept
        : capacity_{other.capacity_}, head_{std::exchange(other.head_, 0)}, size_{std::exchange(other.size_, 0)},
          base_{other.base_}, inputs_{std::move(other.inputs_)}, states_{std::move(other.states_)} {}
    TickLog& operator=(const TickLog&) = default;
    // NOLINTNEXTLINE(performance-noexcept-move-constructor): between two memory resources it allocates.
    TickLog& operator=(TickLog&& other) {
        if (this == &other) return *this;
        capacity_ = other.capacity_;
        head_ = std::exchange(other.head_, 0);
        size_ = std::exchange(other.size_, 0);
        base_ = other.base_;
        inputs_ = std::move(other.inputs_);
        states_ = std::move(other.states_);
        return *this;
    }
    ~TickLog() = default;

    /// It was moved from. It has no input then, and no state to read until `restore`.
    [[nodiscard]] bool hollow() const noexcept { return states_.empty(); }
    void restore() {
        if (!hollow()) [[likely]]
            return;
        inputs_.resize(2 * capacity_);
        states_.resize(2 * capacity_ + 1);
    }

    [[nodiscard]] std::size_t size() const noexcept { return size_; }
    [[nodiscard]] std::size_t capacity() const noexcept { return capacity_; }
    [[nodiscard]] std::int64_t base() const noexcept { return base_; }
    /// The tick that leads to `states()[index]`.
    [[nodiscard]] std::int64_t tick(std::size_t index) const noexcept {
        return tick_after(base_, static_cast<std::int64_t>(index));
    }

    /// Input i leads from state i to state i + 1.
    [[nodiscard]] std::span<const Input> inputs() const noexcept { return {inputs_.data() + head_, size_}; }
    [[nodiscard]] std::span<State> states() noexcept { return {states_.data() + head_, size_ + 1}; }
    [[nodiscard]] const State& newest() const noexcept { return states_[head_ + size_]; }

    /// There must be room, and neither argument may live in the log.
    void push(const Input& input, const State& state) {
        if (head_ + size_ == inputs_.size()) {
            std::copy_n(inputs_.data() + head_, size_, inputs_.data());
            std::copy_n(states_.data() + head_, size_ + 1, states_.data());
            head_ = 0;
        }
        inputs_[head_ + size_] = input;
        states_[head_ + ++size_] = state;
    }

    void drop_oldest(std::size_t count) noexcept {
        base_ = tick(count);
        head_ += count;
        size_ -= count;
    }
    void keep_oldest(std::size_t count) noexcept { size_ = count; }

    /// Keeps only the newest state, as that after `tick`.
    void restart(std::int64_t tick) noexcept {
        drop_oldest(size_);
        base_ = tick;
    }

private:
    static std::size_t checked(std::size_t capacity) {
        LEGATO_ASSERT(capacity >= 1 && capacity <= 65'536, "a Predictor's capacity must be from 1 to 65,536");
        return capacity;
    }

    std::size_t capacity_, head_ = 0, size_ = 0;
    std::int64_t base_ = 0;
    std::pmr::vector<Input> inputs_;
    std::pmr::vector<State> states_;
};

} // namespace legato::detail
