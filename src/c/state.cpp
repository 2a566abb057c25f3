#include "state_rule.hpp"

namespace legato::c {
namespace {

/// A struct's alignment divides its size.
std::size_t alignment_for(std::size_t size) { return std::clamp(size & (~size + 1), sizeof(void*), std::size_t{64}); }

} // namespace

Pool::Pool(const legato_layout& layout, std::size_t cells, std::pmr::memory_resource* memory)
    : layout_{layout, memory}, size_{layout.size},
      stride_{((std::max)(size_, std::size_t{1}) + sizeof(void*) - 1) / sizeof(void*) * sizeof(void*)},
      alignment_{alignment_for(size_)}, blocks_{memory}, zeros_{make_array(1)} {
    std::memset(zeros_, 0, size_);
    reserve(cells);
}

Bytes Pool::make_array(std::size_t count) {
    const Release release{blocks_.get_allocator().resource(), count * stride_, alignment_};
    std::unique_ptr<std::byte, Release> block{static_cast<Bytes>(release.memory->allocate(release.size, alignment_)),
                                              release};
    return blocks_.emplace_back(std::move(block)).get();
}

Bytes Pool::take() {
    reserve(1);
    --spare_;
    if (free_ != nullptr) return std::exchange(free_, load<Bytes>(free_));
    return std::exchange(next_, next_ + stride_);
}

void Pool::reserve(std::size_t cells) {
    if (cells <= spare_) return;
    const std::size_t count = (std::max)(cells, total_ / 4);
    Bytes block = make_array(count);
    for (; next_ != end_; next_ += stride_) store(next_, std::exchange(free_, next_));
    next_ = block;
    end_ = block + count * stride_;
    spare_ += count;
    total_ += count;
}

State& State::assign_with_empty(const State& other) {
    if (!other.empty()) cell_ = {other.pool()->take(), other.pool()};
    if (!empty()) cell_.pool->copy(cell_.bytes, other.read(*cell_.pool));
    return *this;
}

void State::fill_with_zeros(Pool& pool) {
    cell_ = {pool.take(), &pool};
    pool.copy(cell_.bytes, pool.zeros());
}

LEGATO_FLATTEN void StateRule::mix(State& out, const State& a, const State& b, const detail::Between& at) const {
    LayoutRule::mix(out, a, b, at);
}

LEGATO_FLATTEN bool StateRule::finite(const State& state) const { return LayoutRule::finite(state); }

std::span<const State> StateArray::unpack(const void* items, std::size_t first, std::size_t count) {
    for (std::size_t i = 0; i < count; ++i)
        pool_.copy(states_[i].write(pool_), static_cast<ConstBytes>(items) + (first + i) * pool_.size());
    return std::span{states_}.first(count);
}

const void* StateArray::pack(std::span<const State> states) const noexcept {
    c::pack(states, pool_, packed_);
    return packed_;
}

Bytes pack(std::span<const State> states, const Pool& pool, Bytes out) noexcept {
    for (const State& state : states) pool.copy(std::exchange(out, out + pool.size()), state.read(pool));
    return out;
}

} // namespace legato::c
