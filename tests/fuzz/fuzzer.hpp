#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

/// Each fuzzer defines this. It states what must hold of any result with LEGATO_ASSERT, and returns 0.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size);

namespace legato::test {

inline std::string_view as_text(const std::uint8_t* data, std::size_t size) {
    return {reinterpret_cast<const char*>(data), size};
}

} // namespace legato::test
