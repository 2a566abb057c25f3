# legato_fuzzer(NAME) takes NAME_fuzzer.cpp and the inputs in seeds/NAME. An ordinary test replays those inputs.
# With LEGATO_BUILD_FUZZERS it also makes the libFuzzer program NAME_fuzzer. Give that a scratch folder first, since
# it writes to it:   NAME_fuzzer -max_total_time=600 SCRATCH tests/fuzz/seeds/NAME
add_library(legato_fuzz_replay OBJECT replay.cpp)
legato_internal(legato_fuzz_replay)
if(LEGATO_BUILD_FUZZERS)
    target_compile_options(legato_formats PRIVATE -fsanitize=fuzzer-no-link)
    target_link_options(legato_formats INTERFACE -fsanitize=fuzzer-no-link)
endif()

function(legato_fuzzer name)
    add_executable(${name}_seeds ${name}_fuzzer.cpp)
    legato_internal(${name}_seeds)
    target_link_libraries(${name}_seeds PRIVATE legato_fuzz_replay legato_formats)
    add_test(NAME fuzz.${name} COMMAND ${name}_seeds "${CMAKE_CURRENT_SOURCE_DIR}/seeds/${name}")
    if(LEGATO_BUILD_FUZZERS)
        add_executable(${name}_fuzzer ${name}_fuzzer.cpp)
        legato_internal(${name}_fuzzer)
        target_link_libraries(${name}_fuzzer PRIVATE legato_formats -fsanitize=fuzzer)
    endif()
endfunction()

legato_fuzzer(osr)
legato_fuzzer(osu)
legato_fuzzer(osz)
legato_fuzzer(motion)
legato_fuzzer(trace)
