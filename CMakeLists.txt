cmake_minimum_required(VERSION 3.20)
project(loopx VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "Loop optimisations for clang, as an LLVM pass plugin")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

set(LOOPX_LLVM_VERSION 22 CACHE STRING "Major version of the LLVM to build for")
find_package(LLVM ${LOOPX_LLVM_VERSION}.1 REQUIRED CONFIG HINTS /usr/lib/llvm-${LOOPX_LLVM_VERSION})

add_subdirectory(lib)
add_subdirectory(test)
