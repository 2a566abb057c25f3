#include "tests/fuzz/fuzzer.hpp"
#include "tests/fuzz/osu_checks.hpp"

#include "formats/osu/archive.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const auto set = legato::formats::osu::parse_archive(legato::test::as_text(data, size), "input");
    if (!set) {
        legato::test::check_error(set.error());
        return 0;
    }
    LEGATO_ASSERT(!set->entries.empty(), "an archive that is accepted holds a map");
    for (const auto& entry : set->entries) legato::test::check_map(entry.map);
    return 0;
}
