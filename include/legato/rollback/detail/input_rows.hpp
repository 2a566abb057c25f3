#pragma once

#include <legato/rollback/rollback_report.hpp>

#include <cstring>
#include <memory_resource>
#include <vector>

namespace legato::detail {

/// Ticks from the network are refused beyond this, so that sums and differences of two cannot overflow.
constexpr bool is_sane_tick(std::int64_t tick) noexcept {
    constexpr std::int64_t limit = std::int64_t{1} << 61;
    return tick >= -limit && tick <= limit;
}

/// A row of bytes for each of the last `capacity` ticks. Each is stored twice, so any run of them is one span.
class ByteRing {
public:
    /// `capacity` is a power of two.
    ByteRing(std::size_t capacity, std::size_t row_size, std::pmr::memory_resource* memory)
        : blocks_((2 * capacity * row_size) / sizeof(Block) + 1, memory), capacity_{capacity}, row_size_{row_size} {}

    [[nodiscard]] std::span<const std::byte> rows(std::int64_t first, std::int64_t count) const noexcept {
        return {reinterpret_cast<const std::byte*>(blocks_.data()) + place(first),
                static_cast<std::size_t>(count) * row_size_};
    }
    void write(std::int64_t tick, std::size_t offset, std::span<const std::byte> bytes) noexcept {
        std::byte* to = reinterpret_cast<std::byte*>(blocks_.data()) + place(tick) + offset;
        std::memcpy(to, bytes.data(), bytes.size());
        std::memcpy(to + capacity_ * row_size_, bytes.data(), bytes.size());
    }
    [[nodiscard]] bool moved_from() const noexcept { return blocks_.empty(); }

private:
    struct alignas(std::max_align_t) Block {
        std::byte bytes[alignof(std::max_align_t)];
    };

    [[nodiscard]] std::size_t place(std::int64_t tick) const noexcept {
        return (static_cast<std::size_t>(tick) & (capacity_ - 1)) * row_size_;
    }

    std::pmr::vector<Block> blocks_;
    std::size_t capacity_, row_size_;
};

/// Bytes that were copied from values of T, as those values.
template <class T>
std::span<const T> view_as(std::span<const std::byte> bytes) noexcept {
    return {reinterpret_cast<const T*>(bytes.data()), bytes.size() / sizeof(T)};
}

/// The inputs that each tick was run with.
class InputRows {
public:
    InputRows(std::size_t capacity, std::size_t players, std::size_t input_size, std::pmr::memory_resource* memory)
        : inputs_{capacity, players * input_size, memory}, status_{capacity, players, memory} {}

    [[nodiscard]] ConfirmedInputs<std::byte> rows(std::int64_t first, std::int64_t count) const noexcept {
        return {first, inputs_.rows(first, count), view_as<InputStatus>(status_.rows(first, count))};
    }
    void write(std::int64_t tick, std::size_t player, std::span<const std::byte> input, InputStatus status) noexcept {
        inputs_.write(tick, player * input.size(), input);
        status_.write(tick, player, std::as_bytes(std::span{&status, 1}));
    }
    [[nodiscard]] bool moved_from() const noexcept { return inputs_.moved_from(); }

private:
    ByteRing inputs_, status_;
};

} // namespace legato::detail
