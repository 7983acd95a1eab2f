cmake_minimum_required(VERSION 3.21)
project(app C ASM)
set(CMAKE_ASM_FLAGS_RELEASE "") # clang warns of its own -O3 on assembly.
add_executable(app main.c kernel.c accessors.c off.c plain.s preprocessed.S)
target_compile_options(app PRIVATE -Werror $<$<COMPILE_LANGUAGE:C>:-Rpass=loopx>)
target_link_options(app PRIVATE -Werror)
