file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c *.cpp)

# The compiler that loads the plugin supplies LLVM, so nothing of it is linked.
add_library(loopx MODULE ${sources})
set_target_properties(loopx PROPERTIES C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden)
target_include_directories(loopx PRIVATE ${PROJECT_SOURCE_DIR}/include ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(loopx PRIVATE loopx-llvm-headers loopx-isl)
target_compile_definitions(loopx PRIVATE NDEBUG)
target_compile_options(loopx PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:-fno-rtti;-fno-exceptions>")
