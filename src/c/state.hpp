#pragma once

// A struct of the game's whose size is known only at run time, as a value that the C++ classes can hold.
//
// Its bytes live in a cell of a Pool. A new State has no cell, and reads as all zeros. It takes one from the pool of
// the first state that is assigned to it, and keeps that until it is destroyed. So each class is compiled once, for
// structs of every size, and a steady frame only copies bytes.

#include "layout.hpp"

#include <memory>
#include <optional>
#include <utility>

namespace legato::c {

/// Cells for the states that a class holds beside its logs and rings, and for those on the stack during a call.
inline constexpr std::size_t spare_cells = 96;

/// The cells for one struct of one handle, and that struct's layout. It must outlive its states.
class Pool {
public:
    /// Takes room for `cells` at once, but touches none of it. It grows if they run out.
    Pool(const legato_layout& layout, std::size_t cells, std::pmr::memory_resource* memory);
    /// For an input or an event, which has no fields.
    Pool(std::size_t size, std::size_t cells, std::pmr::memory_resource* memory)
        : Pool{legato_layout{.size = size}, cells, memory} {}

    [[nodiscard]] const Layout& layout() const noexcept { return layout_; }
    [[nodiscard]] std::size_t size() const noexcept { return size_; }
    [[nodiscard]] ConstBytes zeros() const noexcept { return zeros_; }

    [[nodiscard]] Bytes take();
    void give_back(Bytes cell) noexcept {
        store(cell, std::exchange(free_, cell));
        ++spare_;
    }
    /// Makes sure that `cells` more can be taken with no allocation.
    void reserve(std::size_t cells);
    /// Room for `count` structs in a row, for as long as the pool lives.
    [[nodiscard]] Bytes make_array(std::size_t count);

    void copy(Bytes to, ConstBytes from) const noexcept {
        with_copier([to, from](auto copier) { copier(to, from); });
    }
    /// Gives the `out` of each blend what its `a` holds, unless the blend will write all of that.
    void copy_older(std::span<const Blend> blends) const noexcept {
        if (layout_.blends_every_byte()) return;
        with_copier([blends](auto copier) {
            for (const Blend& blend : blends) copier(blend.out, blend.a);
        });
    }

private:
    /// Calls `use` with a function that copies one struct.
    template <class Use>
    void with_copier(Use use) const noexcept {
        if (size_ < 16 || size_ > 32)
            return use([size = size_](Bytes to, ConstBytes from) { std::memmove(to, from, size); });
        use([rest = size_ - 16](Bytes to, ConstBytes from) {
            using Half = std::array<std::byte, 16>; // A pose is this small, and a call would cost more than the copy.
            const auto head = load<Half>(from), tail = load<Half>(from + rest);
            store(to, head);
            store(to + rest, tail);
        });
    }

    struct Release {
        std::pmr::memory_resource* memory;
        std::size_t size, alignment;

        void operator()(Bytes block) const noexcept { memory->deallocate(block, size, alignment); }
    };

    Layout layout_;
    std::size_t size_, stride_, alignment_;
    std::pmr::vector<std::unique_ptr<std::byte, Release>> blocks_;
    Bytes zeros_;
    Bytes next_ = nullptr, end_ = nullptr; ///< The cells of the newest block that were never taken.
    Bytes free_ = nullptr;                 ///< The cell that was last given back. Each holds the one before.
    std::size_t spare_ = 0, total_ = 0;
};

/// What a State is made of.
struct Cell {
    Bytes bytes = nullptr;
    Pool* pool = nullptr;

    /// The stores want a pointer to a parent's id. They get one to the cell, which reads an id of any width.
    operator legato_id() const noexcept { return pool->layout().parent(bytes); }
};

class State {
public:
    State() noexcept = default;
    State(const State& other) { *this = other; }
    State(State&& other) noexcept : cell_{std::exchange(other.cell_, {})} {}
    ~State() {
        if (!empty()) cell_.pool->give_back(cell_.bytes);
    }

    // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): Pool::copy allows it.
    LEGATO_NOINLINE State& operator=(const State& other) {
        if (empty() || other.empty()) [[unlikely]]
            return assign_with_empty(other);
        cell_.pool->copy(cell_.bytes, other.cell_.bytes);
        return *this;
    }
    /// A state that has a cell keeps it, so that cells stay in the order in which a store first wrote them.
    LEGATO_NOINLINE State& operator=(State&& other) noexcept {
        if (empty())
            std::swap(cell_, other.cell_);
        else
            cell_.pool->copy(cell_.bytes, other.read(*cell_.pool));
        return *this;
    }

    [[nodiscard]] bool empty() const noexcept { return cell_.bytes == nullptr; }
    [[nodiscard]] const Cell& cell() const noexcept { return cell_; }
    /// Null if it is empty.
    [[nodiscard]] Pool* pool() const noexcept { return cell_.pool; }

    /// Null if it is empty.
    [[nodiscard]] Bytes bytes() const noexcept { return cell_.bytes; }
    [[nodiscard]] ConstBytes read(const Pool& pool) const noexcept { return empty() ? pool.zeros() : cell_.bytes; }
    [[nodiscard]] Bytes write(Pool& pool) {
        if (empty()) [[unlikely]]
            fill_with_zeros(pool);
        return cell_.bytes;
    }

    friend bool operator==(const State& a, const State& b) noexcept {
        const Pool* pool = a.empty() ? b.pool() : a.pool();
        return pool == nullptr || std::memcmp(a.read(*pool), b.read(*pool), pool->size()) == 0;
    }

private:
    friend class Borrowed;

    LEGATO_NOINLINE State& assign_with_empty(const State& other);
    LEGATO_NOINLINE void fill_with_zeros(Pool& pool);

    Cell cell_;
};

/// The game's own bytes as a `const State&`, with no copy.
class Borrowed {
public:
    Borrowed(Pool& pool, const void* bytes) noexcept {
        state_.cell_.pool = &pool;
        point_at(bytes);
    }
    Borrowed(const Borrowed&) = delete;
    Borrowed& operator=(const Borrowed&) = delete;
    ~Borrowed() { state_.cell_ = {}; }

    const State& point_at(const void* bytes) noexcept {
        state_.cell_.bytes = static_cast<Bytes>(const_cast<void*>(bytes));
        return state_;
    }
    [[nodiscard]] const State& operator*() const noexcept { return state_; }

private:
    State state_;
};

/// A state that is small enough to hold its own bytes. A scene of these reads its memory in order, as one in C++ does.
class SmallState {
public:
    /// A size that 16 divides may be that of a struct which needs more alignment than this has.
    static constexpr bool holds(std::size_t size) noexcept { return size < sizeof bytes_ && size % 16 != 0; }

    SmallState() noexcept = default;
    SmallState(Pool& pool, const void* bytes) noexcept : pool_{&pool} {
        pool.copy(bytes_, static_cast<ConstBytes>(bytes));
    }

    /// The same, and faster, where the memory at `bytes` goes on to `end`. It may take in more than the struct.
    SmallState(Pool& pool, ConstBytes bytes, ConstBytes end) noexcept : pool_{&pool} {
        if (static_cast<std::size_t>(end - bytes) >= sizeof bytes_) [[likely]]
            std::memcpy(bytes_, bytes, sizeof bytes_);
        else
            *this = SmallState{pool, bytes};
    }

    // As in State.
    [[nodiscard]] Bytes bytes() noexcept { return bytes_; }
    [[nodiscard]] ConstBytes bytes() const noexcept { return bytes_; }
    [[nodiscard]] Pool* pool() const noexcept { return pool_; }
    [[nodiscard]] ConstBytes read(const Pool&) const noexcept { return bytes_; }
    [[nodiscard]] Bytes write(Pool& pool) noexcept { return pool_ = &pool, bytes_; }

private:
    std::byte bytes_[32]{};
    Pool* pool_ = nullptr;
};

/// The game's bytes as a state of type S. Read it with `*`.
template <class S>
auto take_in(Pool& pool, const void* bytes) noexcept {
    if constexpr (std::is_same_v<S, State>)
        return Borrowed{pool, bytes};
    else
        return std::optional<S>{std::in_place, pool, bytes};
}

/// Writes the states at `out` as an array of the game's struct, and gives the end of that.
Bytes pack(std::span<const State> states, const Pool& pool, Bytes out) noexcept;

/// Turns arrays of the game's into spans of states, and back. Each result lasts until the next call.
class StateArray {
public:
    /// For up to `capacity` at a time.
    StateArray(Pool& pool, std::size_t capacity, std::pmr::memory_resource* memory)
        : pool_{pool}, states_(capacity, memory), packed_{pool.make_array(capacity)} {}

    [[nodiscard]] std::size_t capacity() const noexcept { return states_.size(); }
    [[nodiscard]] std::span<const State> unpack(const void* items, std::size_t first, std::size_t count);
    [[nodiscard]] const void* pack(std::span<const State> states) const noexcept;

private:
    Pool& pool_;
    std::pmr::vector<State> states_;
    Bytes packed_;
};

} // namespace legato::c
