# cmake -Dnm=NM -Dlibrary=FILE -Dheader=FILE -P exports.cmake: the shared library exports just the calls of the header,
# and the header includes only three others.
cmake_minimum_required(VERSION 3.22)

file(READ "${header}" text)
string(REGEX MATCHALL "#include [^\n]*" includes "${text}")
if(NOT includes STREQUAL "#include <stdbool.h>;#include <stddef.h>;#include <stdint.h>")
    message(FATAL_ERROR "the header has ${includes}")
endif()

string(REGEX MATCHALL "\n[a-z][^\n(]* legato_[a-z_]+\\(" declared "${text}")
list(TRANSFORM declared REPLACE ".* (legato_[a-z_]+)\\($" "\\1")
execute_process(COMMAND "${nm}" --dynamic --defined-only "${library}" OUTPUT_VARIABLE listing COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "[^ \n]+\n" exported "${listing}")
list(TRANSFORM exported STRIP)

set(missing ${declared})
list(REMOVE_ITEM missing ${exported})
list(REMOVE_ITEM exported ${declared})
if(missing OR exported OR NOT declared)
    message(FATAL_ERROR "not exported: ${missing}\nnot in the header: ${exported}")
endif()
