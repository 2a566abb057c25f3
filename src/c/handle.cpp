#include "handle.hpp"

#include "convert.hpp"

#include <legato/core/detail/base/finite.hpp>

#include <cstdarg>
#include <cstdio>

namespace legato::c {

/// Some classes keep the game's inputs as plain bytes, so every block is aligned for any ordinary struct.
static std::size_t at_least_ordinary(std::size_t alignment) { return (std::max)(alignment, alignof(std::max_align_t)); }

void* Memory::try_allocate(std::size_t size, std::size_t alignment) const noexcept {
    alignment = at_least_ordinary(alignment);
    if (allocator_.allocate == nullptr) return ::operator new(size, std::align_val_t{alignment}, std::nothrow);
    LEGATO_DEBUG_ASSERT(alignment <= UINT8_MAX, "the padding must fit in a byte");
    if (size > SIZE_MAX - alignment) return nullptr;
    auto* block = static_cast<std::uint8_t*>(allocator_.allocate(size + alignment, allocator_.context));
    if (block == nullptr) return nullptr;
    // The last byte of the padding tells its length.
    const std::size_t padding = alignment - reinterpret_cast<std::uintptr_t>(block) % alignment;
    block[padding - 1] = static_cast<std::uint8_t>(padding);
    return block + padding;
}

void* Memory::do_allocate(std::size_t size, std::size_t alignment) {
    void* block = try_allocate(size, alignment);
#if defined(__cpp_exceptions)
    if (block == nullptr) throw std::bad_alloc{};
#endif
    LEGATO_ASSERT(block != nullptr, "out of memory");
    return block;
}

void Memory::do_deallocate(void* block, std::size_t size, std::size_t alignment) {
    alignment = at_least_ordinary(alignment);
    if (allocator_.deallocate == nullptr) return ::operator delete(block, std::align_val_t{alignment});
    auto* aligned = static_cast<std::uint8_t*>(block);
    allocator_.deallocate(aligned - aligned[-1], size + alignment, allocator_.context);
}

Check::Check(legato_error* error) noexcept : error_{error} {
    if (error_ != nullptr) error_->message[0] = '\0';
}

// NOLINTNEXTLINE(modernize-avoid-variadic-functions): this way the compiler checks each format.
bool Check::that(bool holds, const char* format, ...) noexcept {
    if (passed_ && !holds && error_ != nullptr) {
        std::va_list arguments;
        va_start(arguments, format);
        std::vsnprintf(error_->message, sizeof error_->message, format, arguments);
        va_end(arguments);
    }
    return passed_ = passed_ && holds;
}

bool Check::given(const void* pointer, const char* name) noexcept {
    return that(pointer != nullptr, "%s is null", name);
}

bool Check::count(std::size_t value, const char* name, std::size_t least, std::size_t greatest) noexcept {
    return that(least <= value && value <= greatest, "%s is %.0f, but must be from %.0f to %.0f", name,
                static_cast<double>(value), static_cast<double>(least), static_cast<double>(greatest));
}

bool Check::integer(std::int64_t value, const char* name, std::int64_t least, std::int64_t greatest) noexcept {
    return that(least <= value && value <= greatest, "%s is %.0f, but must be from %.0f to %.0f", name,
                static_cast<double>(value), static_cast<double>(least), static_cast<double>(greatest));
}

bool Check::number(double value, const char* name, double least, double greatest) noexcept {
    return that(detail::is_number(value) && least <= value && value <= greatest, "%s is %g, but must be from %g to %g",
                name, value, least, greatest);
}

bool Check::choice(std::int32_t value, const char* name, std::int32_t last) noexcept {
    return that(value >= 0 && value <= last, "%s is %d, which is none of its constants", name, static_cast<int>(value));
}

bool Check::duration(legato_duration value, const char* name, Duration least, Duration greatest) noexcept {
    const auto ms = [](Duration length) { return to_seconds(length) * 1000; };
    const Duration length{value};
    return in_nanoseconds(value, name) &&
           that(length >= least, "%s is %g ms, but must be at least %g ms", name, ms(length), ms(least)) &&
           that(length <= greatest, "%s is %g ms, but must be at most %g ms", name, ms(length), ms(greatest));
}

bool Check::optional_duration(legato_duration value, const char* name) noexcept {
    return that(value >= LEGATO_UNSET, "%s is negative, and is not LEGATO_UNSET", name) && in_nanoseconds(value, name);
}

/// No option has a use for a few microseconds, so such a value is a count of milliseconds or seconds.
bool Check::in_nanoseconds(legato_duration value, const char* name) noexcept {
    return that(value <= 0 || value > 5000, "%s is %d nanoseconds. For milliseconds, multiply by LEGATO_MILLISECOND",
                name, static_cast<int>(value));
}

bool Check::rate(legato_tick_rate value) noexcept {
    return that(is_valid(value), "rate is {%d, %d}, but its ticks and seconds must be from 1 to 1000000",
                static_cast<int>(value.ticks), static_cast<int>(value.seconds));
}

bool Check::size(std::size_t value, const char* name, std::size_t least) noexcept {
    return count(value, name, least, std::size_t{1} << 20U);
}

bool Check::room(std::size_t entities, std::size_t capacity, std::size_t state_size) noexcept {
    constexpr double overhead = 128; // Bytes for each state, and states for each entity: more than any store needs.
    const double states = static_cast<double>(entities) * (static_cast<double>(capacity) + overhead);
    const double bytes = states * (static_cast<double>(state_size) + overhead);
    return that(states < 0x1p32 && bytes < static_cast<double>(SIZE_MAX / 2),
                "there is no room for %.0f entities with %.0f states each", static_cast<double>(entities),
                static_cast<double>(capacity));
}

bool Check::reserved(std::span<const std::uint64_t> words, const char* owner) noexcept {
    return that(std::ranges::all_of(words, [](std::uint64_t word) { return word == 0; }),
                "%s.reserved is not zero: the struct was not initialised, or is for a newer version of legato", owner);
}

bool Check::allocator(const legato_allocator& value) noexcept {
    return that((value.allocate == nullptr) == (value.deallocate == nullptr),
                "allocator needs both allocate and deallocate, or neither");
}

} // namespace legato::c
