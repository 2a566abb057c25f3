add_executable(compile_without_mistakes mistakes.cpp)
legato_internal(compile_without_mistakes)
target_compile_definitions(compile_without_mistakes PRIVATE MISTAKE=0)
add_test(NAME compile.without_mistakes COMMAND compile_without_mistakes)
if(MSVC)
    return()
endif()

# The mistake must give one error and no more, and that must name the cause.
function(legato_mistake number name cause)
    add_test(NAME compile.${name} COMMAND "${CMAKE_CXX_COMPILER}" -std=c++20 -fsyntax-only -w -DMISTAKE=${number}
        "-I${PROJECT_SOURCE_DIR}/include" "${CMAKE_CURRENT_SOURCE_DIR}/mistakes.cpp")
    set_tests_properties(compile.${name} PROPERTIES LABELS compile ENVIRONMENT LC_ALL=C
        PASS_REGULAR_EXPRESSION "error: .*${cause}" FAIL_REGULAR_EXPRESSION "error: .*error: ")
endfunction()

legato_mistake(1 no_rules "this state has no blend rules")
legato_mistake(2 linear_flag "linear.. takes a number")
legato_mistake(3 bare_member "fields.. takes rules")
legato_mistake(4 rotation_of_an_angle "For one angle use angle")
legato_mistake(5 rules_of_another_type "rules are for another type")
legato_mistake(6 velocity_of_another_size "a velocity with as many numbers")
legato_mistake(7 hermite_without_velocity "needs a declared velocity")
legato_mistake(8 no_root_id "say which id means no parent")
legato_mistake(9 zero_capacity "capacity must be from 2")
legato_mistake(10 local_time_as_a_stamp "LocalTime")
legato_mistake(11 wrong_visitor "for_each.. takes a function")
legato_mistake(12 no_event_type "name the type of the events")
