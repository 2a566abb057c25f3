// Stands in for libFuzzer: gives a fuzzer each file in a folder, cut at every length.

#include "tests/fuzz/fuzzer.hpp"

#include "formats/file.hpp"

#include <cstdio>
#include <vector>

int main(int argc, char** argv) try {
    if (argc != 2) legato::formats::fail("give one folder of inputs");
    int count = 0;
    for (const auto& entry : std::filesystem::directory_iterator{argv[1]}) {
        std::puts(entry.path().string().c_str());
        std::fflush(stdout);
        const std::string bytes = legato::formats::read_file(entry.path(), legato::formats::mebibyte).value();
        for (std::size_t length = 0; length <= bytes.size(); ++length) {
            // A block of exactly this size lets ASan see a read past the end.
            const std::vector<std::uint8_t> input(bytes.data(), bytes.data() + length);
            LLVMFuzzerTestOneInput(input.data(), input.size());
        }
        ++count;
    }
    if (count == 0) legato::formats::fail("the folder has no inputs");
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
