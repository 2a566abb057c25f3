#pragma once

// Synthetic maps and archives.

#include <gtest/gtest.h>
#include <zip.h>

#include <string>
#include <vector>

namespace legato::test {

/// With no `settings`, the first timing line is line 9.
struct OsuFile {
    int version = 14, mode = 3;
    std::string columns = "4";
    std::string settings{};
    std::string timing = "0,500\n";
    std::string objects = "64,192,1000,1,0\n";

    [[nodiscard]] std::string text() const {
        return "osu file format v" + std::to_string(version) + "\n\n[General]\nMode: " + std::to_string(mode) +
               "\n[Difficulty]\nCircleSize:" + columns + '\n' + settings + "\n[TimingPoints]\n" + timing +
               "[HitObjects]\n" + objects;
    }
};

struct ZipEntry {
    std::string name, content;
    zip_int32_t method = ZIP_CM_DEFLATE;
};

inline std::string zip_of(const std::vector<ZipEntry>& entries) {
    zip_source_t* buffer = zip_source_buffer_create(nullptr, 0, 0, nullptr);
    zip_source_keep(buffer);
    zip_t* zip = zip_open_from_source(buffer, ZIP_TRUNCATE, nullptr);
    for (const auto& [name, content, method] : entries) {
        const zip_int64_t index =
            zip_file_add(zip, name.c_str(), zip_source_buffer(zip, content.data(), content.size(), 0), 0);
        EXPECT_EQ(zip_set_file_compression(zip, static_cast<zip_uint64_t>(index), method, 0), 0);
    }
    EXPECT_EQ(zip_close(zip), 0);

    zip_stat_t stat;
    zip_source_stat(buffer, &stat);
    std::string bytes(static_cast<std::size_t>(stat.size), '\0');
    zip_source_open(buffer);
    zip_source_read(buffer, bytes.data(), bytes.size());
    zip_source_close(buffer);
    zip_source_free(buffer);
    return bytes;
}

inline std::string repeated(std::string_view text, std::size_t times) {
    std::string all;
    for (std::size_t i = 0; i < times; ++i) all += text;
    return all;
}

} // namespace legato::test
