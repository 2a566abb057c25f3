# In an older standard, or for an older Apple system, a header gives one error, and that names the cause.

function(expect_one_error header cause)
    execute_process(COMMAND "${CMAKE_COMMAND}" -E env LC_ALL=C "${compiler}" ${ARGN} -fsyntax-only -w
        "-I${root}/include" -include "${header}" -x c++ /dev/null ERROR_VARIABLE said)
    string(REGEX MATCHALL "error: " errors "${said}")
    list(LENGTH errors count)
    if(NOT count EQUAL 1 OR NOT said MATCHES "${cause}")
        message(FATAL_ERROR "<${header}> with ${ARGN} gave ${count} errors:\n${said}")
    endif()
endfunction()

file(GLOB_RECURSE headers RELATIVE "${root}/include" "${root}/include/*.hpp")
list(FILTER headers EXCLUDE REGEX "/detail/")
foreach(header IN LISTS headers)
    foreach(standard 03 17)
        expect_one_error("${header}" "need C\\+\\+20.*<legato/legato.h>" -std=c++${standard})
    endforeach()
endforeach()

if(NOT CMAKE_HOST_APPLE)
    expect_one_error(legato/core/assert.hpp "needs macOS 14" -std=c++20
        -D__ENVIRONMENT_MAC_OS_X_VERSION_MIN_REQUIRED__=130000)
    expect_one_error(legato/core/assert.hpp "iOS 17" -std=c++20 -D__ENVIRONMENT_IPHONE_OS_VERSION_MIN_REQUIRED__=160400)
endif()
