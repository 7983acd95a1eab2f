file(GLOB_RECURSE c_sources CONFIGURE_DEPENDS *.c)
file(GLOB_RECURSE cxx_sources CONFIGURE_DEPENDS *.cpp)

set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
include_directories(${PROJECT_SOURCE_DIR}/include ${CMAKE_CURRENT_SOURCE_DIR})
add_compile_definitions(NDEBUG)

add_library(loopx-glue STATIC ${cxx_sources})
target_link_libraries(loopx-glue PUBLIC loopx-llvm-headers)
target_compile_options(loopx-glue PRIVATE -fno-rtti -fno-exceptions -fno-lto)

# The compiler that loads the plugin supplies LLVM, so nothing of it is linked.
add_library(loopx MODULE ${c_sources})
target_link_libraries(loopx PRIVATE loopx-glue loopx-isl ${CMAKE_DL_LIBS})
set_target_properties(loopx PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

# Another version of LLVM lacks some of the symbols. With weak references and lazy binding the
# plugin loads there all the same, and can say what is wrong.
add_custom_command(TARGET loopx-glue POST_BUILD VERBATIM
                   COMMAND ${LLVM_TOOLS_BINARY_DIR}/llvm-objcopy --wildcard --weaken-symbol=*4llvm*
                           $<TARGET_FILE:loopx-glue>)
target_link_options(loopx PRIVATE LINKER:-z,lazy)

if(LOOPX_PROBE)
  set(probe ${PROJECT_SOURCE_DIR}/test/probe)
  target_sources(loopx PRIVATE ${probe}/probe.c)
  target_compile_options(loopx PRIVATE -include ${probe}/probe.h
                                       -fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=)
  target_compile_definitions(loopx PRIVATE _GNU_SOURCE=)
  set_source_files_properties(emit/build.c version/guard.c
                              PROPERTIES COMPILE_DEFINITIONS PROBE_DEFINES_BRANCHES)
endif()
