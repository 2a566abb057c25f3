# A cross build runs the host's programs, and takes libraries only from CMAKE_FIND_ROOT_PATH.
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)
list(APPEND CMAKE_PREFIX_PATH /usr)

# EnTT is only headers, so the host's copy will do.
get_filename_component(legato_entt_prefix "${CMAKE_CURRENT_LIST_DIR}/../../build/deps/entt" ABSOLUTE)
list(APPEND CMAKE_FIND_ROOT_PATH "${legato_entt_prefix}")
