# cmake -Dout=FOLDER -P Amalgamate.cmake: writes the library as three files, for a game with a plain makefile.
#
#   legato.h     the C interface, as it is
#   legato.hpp   every C++ module
#   legato.cpp   the code of both
#
# The vector path and the adapters are left out, since they need other libraries.
cmake_minimum_required(VERSION 3.22)
get_filename_component(root "${CMAKE_CURRENT_LIST_DIR}/.." ABSOLUTE)
if(NOT out)
    message(FATAL_ERROR "name a folder: cmake -Dout=FOLDER -P ${CMAKE_CURRENT_LIST_FILE}")
endif()

# Appends a file to `target`, with each of our own includes replaced by its text, the first time that it is met.
function(append_file target path)
    get_property(seen GLOBAL PROPERTY "seen ${path}")
    if(seen)
        return()
    endif()
    set_property(GLOBAL PROPERTY "seen ${path}" TRUE)

    cmake_path(GET path PARENT_PATH folder)
    file(RELATIVE_PATH name "${root}" "${path}")
    file(READ "${path}" text)
    string(REPLACE "#pragma once\n" "" text "\n// ---- ${name}\n${text}")
    while(text MATCHES "\n#include (<(legato/[a-z_0-9/.]+)>|\"([a-z_0-9/.]+)\")[^\n]*")
        set(line "${CMAKE_MATCH_0}")
        if(CMAKE_MATCH_2)
            set(included "${root}/include/${CMAKE_MATCH_2}")
        else()
            cmake_path(SET included NORMALIZE "${folder}/${CMAKE_MATCH_3}")
        endif()
        string(FIND "${text}" "${line}" start)
        string(LENGTH "${line}" length)
        math(EXPR end "${start} + ${length}")
        string(SUBSTRING "${text}" 0 ${start} before)
        string(SUBSTRING "${text}" ${end} -1 text)
        file(APPEND "${target}" "${before}")
        if(included STREQUAL "${root}/include/legato/legato.h")
            file(APPEND "${target}" "\n#include \"legato.h\"")
        else()
            append_file("${target}" "${included}")
        endif()
    endwhile()
    file(APPEND "${target}" "${text}")
endfunction()

file(READ "${root}/LICENSE" license)
set(banner "/* Generated from the sources of legato by cmake/Amalgamate.cmake.\n\n${license}*/\n")

file(READ "${root}/include/legato/legato.h" c_header)
file(WRITE "${out}/legato.h" "${banner}\n${c_header}")

file(WRITE "${out}/legato.hpp" "${banner}\n#pragma once\n")
file(GLOB modules "${root}/include/legato/*.hpp")
list(FILTER modules EXCLUDE REGEX "/(batch|entt|glm)\\.hpp$")
foreach(module IN LISTS modules)
    append_file("${out}/legato.hpp" "${module}")
endforeach()

# The C interface comes last, since its files open the namespaces at file scope.
file(GLOB_RECURSE sources RELATIVE "${root}/src" "${root}/src/*.cpp")
list(FILTER sources EXCLUDE REGEX "^(batch/|c/|core/assert\\.cpp)")
file(GLOB c_sources RELATIVE "${root}/src" "${root}/src/c/*.cpp")
list(REMOVE_ITEM c_sources c/pose_batch.cpp)
set(source "${out}/legato.cpp")
file(WRITE "${source}" "${banner}\n#include \"legato.hpp\"\n\n#ifndef LEGATO_OWN_ASSERT_FAILED // For a game that defines it.")
append_file("${source}" "${root}/src/core/assert.cpp")
file(APPEND "${source}" "#endif\n")
foreach(name IN LISTS sources c_sources)
    append_file("${source}" "${root}/src/${name}")
endforeach()
