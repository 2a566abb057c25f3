#pragma once

#include <legato/sync/input_report.hpp>

#include <bit>
#include <cmath>
#include <concepts>
#include <cstdint>
#include <span>
#include <vector>

namespace playground {

// A Writer and a Reader take the same calls, so that one `carry` function describes each layout. All is little-endian.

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

void carry(auto& wire, bool& flag) {
    std::uint8_t byte = flag ? 1 : 0;
    wire.number(byte);
    wire.require(byte <= 1);
    flag = byte == 1;
}

void carry(auto& wire, float& value) {
    bits_of<std::uint32_t>(wire, value);
    wire.require(std::abs(value) <= 1000); // False for NaN too.
}

void carry_tick(auto& wire, std::int64_t& tick) {
    constexpr std::int64_t century = 200'000'000'000;
    wire.number(tick);
    wire.require(tick >= 0 && tick < century);
}

void carry(auto& wire, legato::InputReport& report) {
    wire.number(report.tick);
    bits_of<std::int64_t>(wire, report.early);
    carry(wire, report.arrived);
}

} // namespace playground
