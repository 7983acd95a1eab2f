cmake_minimum_required(VERSION 3.21)
project(loopx VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "Loop optimisations for clang, as an LLVM pass plugin")

option(LOOPX_WERROR "Treat compiler warnings as errors" ${PROJECT_IS_TOP_LEVEL})
option(LOOPX_SANITIZE "Build the C under AddressSanitizer and UBSan" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS ON)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(cmake/Dependencies.cmake)

add_compile_definitions(LOOPX_VERSION="${PROJECT_VERSION}")
add_compile_options(-Wall -Wextra $<$<BOOL:${LOOPX_WERROR}>:-Werror>)
if(LOOPX_SANITIZE)
  if(NOT CMAKE_C_COMPILER_ID STREQUAL "GNU")
    message(FATAL_ERROR "LOOPX_SANITIZE needs GCC, whose run-time library the tests preload.")
  endif()
  set(sanitize -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer -g)
  add_compile_options("$<$<COMPILE_LANGUAGE:C>:${sanitize}>")
  add_link_options(${sanitize})
endif()

add_subdirectory(lib)
if(PROJECT_IS_TOP_LEVEL)
  add_subdirectory(tools)
  enable_testing()
  add_subdirectory(test)
endif()
