enable_language(C)
set(CMAKE_C_STANDARD 99)
set(CMAKE_C_EXTENSIONS OFF)

# legato_c_test(NAME COMMAND...)
function(legato_c_test name)
    add_test(NAME c.${name} COMMAND ${ARGN})
    set_tests_properties(c.${name} PROPERTIES LABELS c_api)
endfunction()

# legato_c_program(NAME SOURCES...) links only legato::c. The C++ driver links it, for the sanitizers' runtimes.
function(legato_c_program name)
    add_executable(${name} ${ARGN})
    legato_warnings(${name})
    target_link_libraries(${name} PRIVATE legato::c)
    set_target_properties(${name} PROPERTIES LINKER_LANGUAGE CXX UNITY_BUILD OFF)
endfunction()

legato_c_program(c_test
    crowd_test.c
    errors_test.c
    handles_test.c
    main.c
    match_test.c
    netcode.c
    netcode_twin.cpp
    replay_test.c
    rollback_test.c
    sizes_test.c)
target_link_libraries(c_test PRIVATE legato::legato)
target_compile_options(c_test PRIVATE "$<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-O0>")
set(tests match bad_layouts slips struct_sizes peers predicted_world types small_states crowd
    smoothing ticks recording rhythm replay server_events batch)
if(NOT EMSCRIPTEN) # It catches no exceptions by default, so there an allocator that fails is fatal.
    list(APPEND tests bad_options out_of_memory)
endif()
foreach(name IN LISTS tests)
    legato_c_test(${name} c_test ${name})
endforeach()

legato_c_program(docs_c_game "${PROJECT_SOURCE_DIR}/samples/docs/c_game.c")
legato_c_test(docs_game docs_c_game)
legato_c_program(docs_c_integers "${PROJECT_SOURCE_DIR}/samples/docs/c_integers.c")
legato_c_test(docs_integers docs_c_integers)

# This also shows that the target asks for no newer standard.
legato_c_program(c_from_old_cpp old_cpp.cpp)
set_target_properties(c_from_old_cpp PROPERTIES CXX_STANDARD 98)
legato_c_test(from_cpp03 c_from_old_cpp)

# An interpreter cannot load an instrumented library, nor one for another machine.
if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux" OR CMAKE_CROSSCOMPILING OR CMAKE_CXX_FLAGS MATCHES "-fsanitize")
    return()
endif()

set(shared legato_c)
if(NOT LEGATO_C_SHARED)
    set(shared c_shared)
    add_library(c_shared SHARED $<TARGET_OBJECTS:legato_c>)
    target_link_libraries(c_shared PRIVATE $<TARGET_NAME_IF_EXISTS:legato::batch> legato::legato)
    set_target_properties(c_shared PROPERTIES LINKER_LANGUAGE CXX)
    legato_export_c_calls(c_shared)
endif()
set(header "${PROJECT_SOURCE_DIR}/include/legato/legato.h")
legato_c_test(exports "${CMAKE_COMMAND}" "-Dnm=${CMAKE_NM}" "-Dlibrary=$<TARGET_FILE:${shared}>" "-Dheader=${header}"
    -P "${CMAKE_CURRENT_SOURCE_DIR}/exports.cmake")

find_program(LEGATO_LUAJIT luajit)
if(LEGATO_LUAJIT)
    legato_c_test(luajit "${LEGATO_LUAJIT}" "${CMAKE_CURRENT_SOURCE_DIR}/bind.lua" "${header}" "$<TARGET_FILE:${shared}>")
else()
    legato_c_test(luajit "${CMAKE_COMMAND}" "-Dproblem=luajit was not found" -P "${PROJECT_SOURCE_DIR}/tests/support/skip.cmake")
    set_tests_properties(c.luajit PROPERTIES SKIP_REGULAR_EXPRESSION "Skipped: ")
endif()
