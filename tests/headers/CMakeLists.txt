add_test(NAME headers.includes_point_one_way
    COMMAND "${CMAKE_COMMAND}" "-Droot=${PROJECT_SOURCE_DIR}" -P "${CMAKE_CURRENT_SOURCE_DIR}/layers.cmake")
add_test(NAME headers.each_wrong_include_is_caught
    COMMAND "${CMAKE_COMMAND}" "-Dscratch=${CMAKE_CURRENT_BINARY_DIR}/layers"
        -P "${CMAKE_CURRENT_SOURCE_DIR}/layers_test.cmake")

if(NOT MSVC AND NOT CMAKE_CROSSCOMPILING)
    add_test(NAME headers.an_unfit_platform_gives_one_error COMMAND "${CMAKE_COMMAND}" "-Droot=${PROJECT_SOURCE_DIR}"
        "-Dcompiler=${CMAKE_CXX_COMPILER}" -P "${CMAKE_CURRENT_SOURCE_DIR}/unfit.cmake")
    set_tests_properties(headers.an_unfit_platform_gives_one_error PROPERTIES LABELS compile)
endif()

# The rest is only built: a header that does not stand alone fails to compile.
set(LEGATO_CHECK_HEADERS 20 CACHE STRING "The C++ standards in which each public header is compiled alone")

find_package(glm REQUIRED)
set(include_dir "${PROJECT_SOURCE_DIR}/include")
file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE "${include_dir}" "${include_dir}/*.hpp")
if(LEGATO_ENTT_MISSING)
    list(FILTER headers EXCLUDE REGEX "^legato/entt")
    legato_skip_without_entt(headers.entt)
endif()

function(legato_compile_headers target standard)
    add_library(${target} OBJECT ${ARGN})
    legato_warnings(${target})
    set_target_properties(${target} PROPERTIES CXX_STANDARD ${standard} UNITY_BUILD OFF EXPORT_COMPILE_COMMANDS OFF)
    target_link_libraries(${target} PRIVATE legato::legato glm::glm $<TARGET_NAME_IF_EXISTS:EnTT::EnTT>)
    target_compile_options(${target} PRIVATE "$<IF:$<CXX_COMPILER_ID:MSVC>,/EHs-c-;/GR-,-fno-exceptions;-fno-rtti>")
endfunction()

set(alone "")
set(ours "")
set(theirs "")
foreach(header IN LISTS headers)
    file(STRINGS "${include_dir}/${header}" includes REGEX "^#include <")
    list(FILTER includes EXCLUDE REGEX "<legato/")
    list(APPEND theirs ${includes})
    if(NOT header MATCHES "/detail/")
        list(APPEND ours "#include <${header}>")
        list(APPEND alone "${CMAKE_CURRENT_BINARY_DIR}/${header}.cpp")
        file(CONFIGURE OUTPUT "${header}.cpp" CONTENT "#include <${header}>\n")
    endif()
endforeach()
foreach(standard IN LISTS LEGATO_CHECK_HEADERS)
    legato_compile_headers(headers_alone_${standard} ${standard} ${alone})
    legato_adoption_check(headers_alone_${standard})
endforeach()

# Other people's headers come before the platforms' macros, since only ours are on trial.
list(REMOVE_DUPLICATES theirs)
list(JOIN theirs "\n" theirs)
list(JOIN ours "\n" ours)
file(CONFIGURE OUTPUT after_macros.cpp CONTENT "${theirs}\n#include \"windows_macros.hpp\"\n#include \"qt_and_x11_macros.hpp\"\n${ours}\n")
legato_compile_headers(headers_after_macros 23 "${CMAKE_CURRENT_BINARY_DIR}/after_macros.cpp")
target_include_directories(headers_after_macros PRIVATE .)
