file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c *.cpp)

# The compiler that loads the plugin supplies LLVM, so nothing of it is linked.
add_library(loopx MODULE ${sources})
set_target_properties(loopx PROPERTIES C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden)
target_include_directories(loopx PRIVATE ${PROJECT_SOURCE_DIR}/include ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(loopx SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS} ${LLVM_INSTALL_PREFIX}/include/polly)
target_compile_definitions(loopx PRIVATE LOOPX_VERSION="${PROJECT_VERSION}" NDEBUG)
target_compile_options(loopx PRIVATE -Wall -Wextra -Werror
                       $<$<COMPILE_LANGUAGE:CXX>:-fno-rtti -fno-exceptions>)
