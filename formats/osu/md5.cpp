#include "formats/osu/md5.hpp"

#include <fmt/format.h>

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>

namespace legato::formats::osu {
namespace {

using State = std::array<std::uint32_t, 4>;
constexpr std::size_t block_size = 64;

void absorb(State& state, const char* block) {
    static const auto sines = [] {
        std::array<std::uint32_t, 64> table{};
        for (unsigned i = 0; i < 64; ++i) table[i] = static_cast<std::uint32_t>(std::abs(std::sin(i + 1)) * 0x1p32);
        return table;
    }();
    constexpr int turns[4][4]{{7, 12, 17, 22}, {5, 9, 14, 20}, {4, 11, 16, 23}, {6, 10, 15, 21}};

    std::uint32_t words[16]{};
    for (unsigned i = 0; i < block_size; ++i)
        words[i / 4] |= std::uint32_t{static_cast<unsigned char>(block[i])} << (8 * (i % 4));

    auto [a, b, c, d] = state;
    for (unsigned i = 0; i < 64; ++i) {
        std::uint32_t sum = a + sines[i];
        switch (i / 16) {
        case 0: sum += ((b & c) | (~b & d)) + words[i]; break;
        case 1: sum += ((d & b) | (~d & c)) + words[(5 * i + 1) % 16]; break;
        case 2: sum += (b ^ c ^ d) + words[(3 * i + 5) % 16]; break;
        default: sum += (c ^ (b | ~d)) + words[7 * i % 16]; break;
        }
        a = d;
        d = c;
        c = b;
        b += std::rotl(sum, turns[i / 16][i % 4]);
    }
    state = {state[0] + a, state[1] + b, state[2] + c, state[3] + d};
}

} // namespace

std::string md5(std::string_view bytes) {
    State state{0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476};
    const std::size_t whole = bytes.size() - bytes.size() % block_size;
    for (std::size_t at = 0; at < whole; at += block_size) absorb(state, &bytes[at]);

    std::string tail = std::string{bytes.substr(whole)} + '\x80';
    while (tail.size() % block_size != block_size - 8) tail += '\0';
    for (unsigned i = 0; i < 8; ++i) tail += static_cast<char>(std::uint64_t{bytes.size()} * 8 >> (8 * i));
    for (std::size_t at = 0; at < tail.size(); at += block_size) absorb(state, &tail[at]);

    std::string hex;
    for (unsigned i = 0; i < 16; ++i) hex += fmt::format("{:02x}", state[i / 4] >> (8 * (i % 4)) & 0xFFU);
    return hex;
}

} // namespace legato::formats::osu
