#include "tests/fuzz/fuzzer.hpp"
#include "tests/fuzz/osu_checks.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    legato::test::check_map(legato::formats::osu::parse_beatmap(legato::test::as_text(data, size), "input"));
    return 0;
}
