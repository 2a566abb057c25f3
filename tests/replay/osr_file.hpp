#pragma once

#include <gtest/gtest.h>
#include <lzma.h>

#include <cstdint>
#include <string>
#include <string_view>

namespace legato::test {

inline std::string little_endian(std::uint64_t value, int size) {
    std::string bytes;
    for (int i = 0; i < size; ++i) bytes += static_cast<char>(value >> (8 * i));
    return bytes;
}

/// Classic LZMA, with the size left unknown.
inline std::string pack(std::string_view text) {
    lzma_options_lzma options{}; // NOLINT(bugprone-invalid-enum-default-initialization): the preset sets them.
    lzma_lzma_preset(&options, 0);
    lzma_stream stream{};
    EXPECT_EQ(lzma_alone_encoder(&stream, &options), LZMA_OK);
    std::string packed(text.size() / 2 + 256, '\0');
    stream.next_in = reinterpret_cast<const std::uint8_t*>(text.data());
    stream.avail_in = text.size();
    stream.next_out = reinterpret_cast<std::uint8_t*>(packed.data());
    stream.avail_out = packed.size();
    EXPECT_EQ(lzma_code(&stream, LZMA_FINISH), LZMA_STREAM_END);
    packed.resize(stream.total_out);
    lzma_end(&stream);
    return packed;
}

/// A synthetic replay file.
struct OsrFile {
    std::uint8_t mode = 3;
    std::uint32_t version = 20200101;
    std::string md5 = "0123456789abcdef0123456789abcdef";
    std::string player = "synthetic";
    std::uint32_t mods = 0;
    std::uint64_t ticks = 637'134'372'600'000'000; // 2020-01-01 01:01 UTC
    std::string block = pack("10|1|0|0,20|5|0|0,30|0|0|0,");
    std::string ending = std::string(8, '\0');

    [[nodiscard]] std::string bytes() const {
        return little_endian(mode, 1) + little_endian(version, 4) + text(md5) + text(player) + text("") +
               std::string(12, '\1') + little_endian(123456, 4) + little_endian(78, 2) + '\0' + little_endian(mods, 4) +
               text("0|1,") + little_endian(ticks, 8) + little_endian(block.size(), 4) + block + ending;
    }

    static std::string text(const std::string& content) {
        if (content.empty()) return {'\0'};
        std::string bytes = "\x0b";
        std::size_t length = content.size();
        for (; length >= 0x80; length >>= 7U) bytes += static_cast<char>(length | 0x80U);
        return bytes + static_cast<char>(length) + content;
    }
};

} // namespace legato::test
