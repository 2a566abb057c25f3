# Install rules, the CMake package, the pkg-config files and the CPack archives.
# Every path that they write is relative, so an installed prefix can be moved.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/legato")
set(staged "${PROJECT_BINARY_DIR}/package")

set(pc_dir "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig")
file(RELATIVE_PATH pc_to_libdir "${pc_dir}" "${CMAKE_INSTALL_FULL_LIBDIR}")
file(RELATIVE_PATH pc_to_includedir "${pc_dir}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")

# Each library has an export of its own, so that a game which wants only the first never looks for Highway.
function(legato_install_library target name)
    install(TARGETS ${target} EXPORT ${name}-targets
        ARCHIVE COMPONENT legato_development
        LIBRARY COMPONENT legato_development
        RUNTIME COMPONENT legato_development
        INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
    install(EXPORT ${name}-targets NAMESPACE legato:: DESTINATION "${package_dir}" COMPONENT legato_development)
    configure_file("${CMAKE_CURRENT_LIST_DIR}/package/${name}.pc.in" "${staged}/${name}.pc" @ONLY)
    install(FILES "${staged}/${name}.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig" COMPONENT legato_development)
endfunction()

legato_install_library(legato legato)
if(TARGET legato_batch)
    legato_install_library(legato_batch legato-batch)
    set(left_out "")
else()
    set(left_out PATTERN batch EXCLUDE PATTERN batch.hpp EXCLUDE)
endif()
if(TARGET legato_c)
    # A shared library holds all that it needs. A static one takes the others, and the C++ runtime.
    set(pc_requires "")
    set(pc_libraries legato_c)
    if(NOT LEGATO_C_SHARED)
        if(TARGET legato_batch)
            set(pc_requires "libhwy >= 1.0.3")
            list(APPEND pc_libraries legato_batch)
        endif()
        get_target_property(runtime legato_c LEGATO_CXX_RUNTIME)
        list(APPEND pc_libraries legato ${runtime})
    endif()
    list(JOIN pc_libraries " -l" pc_libraries)
    legato_install_library(legato_c legato-c)
else()
    list(APPEND left_out PATTERN legato.h EXCLUDE)
endif()
install(DIRECTORY include/legato TYPE INCLUDE COMPONENT legato_development ${left_out})

configure_file("${CMAKE_CURRENT_LIST_DIR}/package/legato-config.cmake" "${staged}/legato-config.cmake" @ONLY)
write_basic_package_version_file("${staged}/legato-config-version.cmake" COMPATIBILITY SameMajorVersion)
install(FILES "${staged}/legato-config.cmake" "${staged}/legato-config-version.cmake"
    DESTINATION "${package_dir}" COMPONENT legato_development)
install(FILES LICENSE DESTINATION "${CMAKE_INSTALL_DATADIR}/doc/legato" COMPONENT legato_development)

if(TARGET legato_tool)
    install(TARGETS legato_tool RUNTIME COMPONENT legato_tool)
endif()

if(PROJECT_IS_TOP_LEVEL)
    if(WIN32)
        set(CPACK_GENERATOR ZIP)
    else()
        set(CPACK_GENERATOR TGZ)
    endif()
    set(CPACK_SYSTEM_NAME "${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}")
    set(CPACK_PACKAGE_VENDOR legato)
    set(CPACK_PACKAGE_CHECKSUM SHA256)
    set(CPACK_RESOURCE_FILE_LICENSE "${PROJECT_SOURCE_DIR}/LICENSE")
    set(CPACK_STRIP_FILES ON)
    # `git archive` makes a cleaner archive of the sources than CPack can.
    set(CPACK_SOURCE_GENERATOR "")
    include(CPack)
endif()
