# Each way to adopt legato builds and runs a game outside the checkout.
include(GNUInstallDirs)

set(ways add_subdirectory fast_math fetch_content)
if(LEGATO_INSTALL)
    list(APPEND ways find_package pkg_config)
    if(PROJECT_IS_TOP_LEVEL)
        list(APPEND ways archive)
    endif()
    if(LEGATO_BUILD_TOOL)
        list(APPEND ways command)
    endif()
endif()

set(runtime "")
if(LEGATO_BUILD_C AND NOT CMAKE_CXX_FLAGS MATCHES "-stdlib=") # These two use the compiler's own C++ library.
    enable_language(C)
    get_target_property(runtime legato_c LEGATO_CXX_RUNTIME)
    list(GET runtime 0 runtime)
    list(APPEND ways amalgamation)
    if(LEGATO_INSTALL)
        list(APPEND ways c)
    endif()
endif()

foreach(way IN LISTS ways)
    add_test(NAME package.${way} COMMAND "${CMAKE_COMMAND}" -E env
        "SOURCE=${PROJECT_SOURCE_DIR}" "BUILD=${PROJECT_BINARY_DIR}" "VERSION=${PROJECT_VERSION}"
        "LIBDIR=${CMAKE_INSTALL_LIBDIR}" "HAS_TOOL=$<TARGET_EXISTS:legato_tool>"
        "HAS_BATCH=$<TARGET_EXISTS:legato_batch>" "CC=${CMAKE_C_COMPILER}" "RUNTIME=${runtime}"
        "CXX=${CMAKE_CXX_COMPILER}" "CMAKE=${CMAKE_COMMAND}" "CPACK=${CMAKE_CPACK_COMMAND}"
        "CMAKE_GENERATOR=${CMAKE_GENERATOR}" bash "${CMAKE_CURRENT_SOURCE_DIR}/consume.sh" ${way})
    # The cost makes ctest start these long ones first.
    set_tests_properties(package.${way} PROPERTIES LABELS package COST 30)
endforeach()
