#pragma once

#include <legato/core/detail/base/macros.hpp>

#include <memory_resource>
#include <optional>
#include <type_traits>
#include <utility>

namespace legato::detail {

/// The parts of a class that allocates when it is made, with what it takes to make them again.
/// A move takes the parts whole, with their memory resource. What it leaves behind reads as empty, and is made anew,
/// with the same options, at its next write.
template <class Parts, class Options>
class Remade {
public:
    Remade(const Options& options, std::pmr::memory_resource* memory)
        : options_{options}, memory_{memory}, parts_{std::in_place, options, memory} {}

    Remade(const Remade&) = default;
    Remade& operator=(const Remade&) = default;
    Remade(Remade&& other) noexcept : options_{other.options_}, memory_{other.memory_} { take(other); }
    Remade& operator=(Remade&& other) noexcept {
        if (this == &other) return *this;
        options_ = other.options_;
        memory_ = other.memory_;
        take(other);
        return *this;
    }
    ~Remade() = default;

    [[nodiscard]] const Options& options() const noexcept { return options_; }

    /// Null after a move.
    [[nodiscard]] const Parts* get() const noexcept { return parts_ ? &*parts_ : nullptr; }
    [[nodiscard]] Parts* get() noexcept { return parts_ ? &*parts_ : nullptr; }

    /// For a write.
    [[nodiscard]] Parts& made() {
        if (!parts_) [[unlikely]]
            return remake();
        return *parts_;
    }

private:
    void take(Remade& other) noexcept {
        parts_.reset();
        if (other.parts_) parts_.emplace(std::move(*other.parts_));
        other.parts_.reset();
    }

    LEGATO_NOINLINE Parts& remake() { return parts_.emplace(options_, memory_); }

    Options options_;
    std::pmr::memory_resource* memory_;
    std::optional<Parts> parts_;
};

} // namespace legato::detail
