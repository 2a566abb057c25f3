#pragma once

#include <bit>
#include <concepts>
#include <cstdint>
#include <span>
#include <vector>

namespace playground {

// A Writer and a Reader take the same calls, so that one function describes each layout. All is little-endian.

struct Writer {
    std::vector<std::uint8_t> bytes;

    template <std::integral Integer>
    void number(Integer& value) {
        for (std::size_t i = 0; i < sizeof value; ++i)
            bytes.push_back(static_cast<std::uint8_t>(static_cast<std::uint64_t>(value) >> (8 * i)));
    }
    static bool require(bool) { return true; }
};

struct Reader {
    std::span<const std::uint8_t> bytes;
    bool good = true;

    template <std::integral Integer>
    void number(Integer& value) {
        if (!require(bytes.size() >= sizeof value)) return;
        std::uint64_t bits = 0;
        for (std::size_t i = 0; i < sizeof value; ++i) bits |= std::uint64_t{bytes[i]} << (8 * i);
        value = static_cast<Integer>(bits);
        bytes = bytes.subspan(sizeof value);
    }
    bool require(bool condition) { return good = good && condition; }
};

template <class Integer, class Value>
void bits_of(auto& wire, Value& value) {
    auto bits = std::bit_cast<Integer>(value);
    wire.number(bits);
    value = std::bit_cast<Value>(bits);
}

} // namespace playground
