find_package(glm REQUIRED)
if(LEGATO_ENTT_MISSING)
    legato_test(adapters SOURCES glm_test.cpp LIBRARIES glm::glm)
    legato_skip_without_entt(adapters.entt)
    return()
endif()
legato_test(adapters SOURCES entt_test.cpp glm_test.cpp LIBRARIES glm::glm EnTT::EnTT)

# A game that fetches us compiles our headers under its own warnings. These are those of the game in the migration guide.
foreach(standard 20 23)
    add_library(adapters_strict_${standard} OBJECT "${PROJECT_SOURCE_DIR}/samples/docs/entt_migration.cpp")
    set_target_properties(adapters_strict_${standard} PROPERTIES CXX_STANDARD ${standard} EXPORT_COMPILE_COMMANDS OFF)
    target_link_libraries(adapters_strict_${standard} PRIVATE legato::legato glm::glm EnTT::EnTT)
    target_compile_options(adapters_strict_${standard} PRIVATE "$<$<CXX_COMPILER_ID:GNU,Clang>:-Werror;-Wall;-Wextra;\
-Wpedantic;-Wshadow;-Wnon-virtual-dtor;-Wcast-align;-Woverloaded-virtual;-Wconversion;-Wsign-conversion;\
-Wnull-dereference;-Wdouble-promotion;-Wformat=2;-Wmisleading-indentation>")
endforeach()
