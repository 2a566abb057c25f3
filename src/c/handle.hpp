#pragma once

// What every handle of the C interface shares: its memory, the checks of its options, and how it is made.

#if defined(__GNUC__)
#pragma GCC visibility push(default) // All else in the library is hidden.
#endif
#include <legato/legato.h>
#if defined(__GNUC__)
#pragma GCC visibility pop
#pragma GCC diagnostic ignored "-Wmissing-field-initializers" // Each `reserved` is left to be zero.
#endif

#include <legato/core/time.hpp>

#include <algorithm>
#include <cstddef>
#include <memory_resource>
#include <new>
#include <span>

#if defined(__GNUC__)
#define LEGATO_LIKE_PRINTF(text, first) [[gnu::format(__printf__, text, first)]]
#else
#define LEGATO_LIKE_PRINTF(text, first)
#endif

namespace legato::c {

class Layout;

/// The `internal` of options that came from their default function. In any others, a member that the game did not name
/// is zero, which is rarely its default and would often pass unnoticed.
inline constexpr std::uint64_t made_from_defaults = 0x6C65'6761'746F'0001;

/// The `reserved` of a struct of the game's holds nothing that this version would ignore.
template <class Word, std::size_t Count>
constexpr bool is_unused(const Word (&reserved)[Count]) noexcept {
    Word all = 0;
    for (const Word word : reserved) all |= word;
    return all == 0;
}

/// The game's allocator, with its blocks aligned. When that has no memory this throws std::bad_alloc, or asserts in a
/// build with no exceptions.
class Memory final : public std::pmr::memory_resource {
public:
    explicit Memory(const legato_allocator& allocator) noexcept : allocator_{allocator} {}

    /// That of the handle's states, for StateRule::census_in.
    const Layout* layout = nullptr;

    /// Null if there is none.
    [[nodiscard]] void* try_allocate(std::size_t size, std::size_t alignment) const noexcept;

private:
    void* do_allocate(std::size_t size, std::size_t alignment) override;
    void do_deallocate(void* block, std::size_t size, std::size_t alignment) override;
    [[nodiscard]] bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }

    legato_allocator allocator_;
};

/// Gives `work()`, or `fallback` if that ran out of memory.
template <class Result, class Work>
Result unless_out_of_memory([[maybe_unused]] Result fallback, Work work) {
#if defined(__cpp_exceptions)
    try {
        return work();
    } catch (const std::bad_alloc&) {
        return fallback;
    }
#else
    return work();
#endif
}

/// Checks options, and tells the game of the first fault. What passes must reach no assert of the C++ classes.
/// Each call returns whether all has been well so far.
class Check {
public:
    /// The most of anything that a container can hold.
    static constexpr std::size_t most = std::size_t{1} << 24U;

    explicit Check(legato_error* error) noexcept;

    [[nodiscard]] bool passed() const noexcept { return passed_; }

    LEGATO_LIKE_PRINTF(3, 4) bool that(bool holds, const char* format, ...) noexcept;
    bool given(const void* pointer, const char* name) noexcept;
    bool count(std::size_t value, const char* name, std::size_t least, std::size_t greatest = most) noexcept;
    bool integer(std::int64_t value, const char* name, std::int64_t least, std::int64_t greatest) noexcept;
    bool number(double value, const char* name, double least, double greatest) noexcept;
    /// One of the enumerators from 0 to `last`.
    bool choice(std::int32_t value, const char* name, std::int32_t last) noexcept;
    bool duration(legato_duration value, const char* name, Duration least = {},
                  Duration greatest = Duration{INT64_MAX}) noexcept;
    /// Not negative, or LEGATO_UNSET.
    bool optional_duration(legato_duration value, const char* name) noexcept;
    bool rate(legato_tick_rate value) noexcept;
    /// The size of a struct of the game's.
    bool size(std::size_t value, const char* name, std::size_t least = 1) noexcept;
    /// `entities` times `capacity` states can be counted and addressed.
    bool room(std::size_t entities, std::size_t capacity, std::size_t state_size) noexcept;
    bool reserved(std::span<const std::uint64_t> words, const char* owner) noexcept;
    bool allocator(const legato_allocator& value) noexcept;

    /// What every struct of options must satisfy.
    template <class Options>
    bool options(const Options* value) noexcept {
        return given(value, "options") &&
               that(value->internal == made_from_defaults,
                    "the options did not come from their default function, such as legato_default_scene_options()") &&
               reserved(value->reserved, "options") && allocator(value->allocator);
    }

private:
    bool in_nanoseconds(legato_duration value, const char* name) noexcept;

    legato_error* error_;
    bool passed_ = true;
};

/// The base of every handle. A handle has a constructor from its options, and `static void check(Check&, options)`.
struct Handle {
    explicit Handle(const legato_allocator& allocator) noexcept : memory{allocator} {}
    Handle(const Handle&) = delete;
    Handle& operator=(const Handle&) = delete;

    mutable Memory memory;
};

template <class T, class Options>
bool are_good(const Options* options, legato_error* error) {
    Check check{error};
    if (check.options(options)) T::check(check, *options);
    return check.passed();
}

template <class T, class Options>
T* create(const Options* options, legato_error* error) {
    if (!are_good<T>(options, error)) return nullptr;

    Memory memory{options->allocator};
    void* block = memory.try_allocate(sizeof(T), alignof(T));
    T* made = block == nullptr ? nullptr : unless_out_of_memory<T*>(nullptr, [&] { return ::new (block) T{*options}; });
    if (block != nullptr && made == nullptr) memory.deallocate(block, sizeof(T), alignof(T));
    Check{error}.that(made != nullptr, "out of memory");
    return made;
}

template <class T>
void destroy(T* handle) {
    if (handle == nullptr) return;
    Memory memory = handle->memory;
    handle->~T();
    memory.deallocate(handle, sizeof(T), alignof(T));
}

} // namespace legato::c
