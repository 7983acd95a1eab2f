add_library(loopx-bench-counter MODULE qemu/counter.c)
set_target_properties(loopx-bench-counter PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
# qemu loads it, and has no sanitizer's run-time library.
target_compile_options(loopx-bench-counter PRIVATE -fno-sanitize=all)
target_link_options(loopx-bench-counter PRIVATE -fno-sanitize=all)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(loopx-bench ${sources})
add_dependencies(loopx-bench loopx loopx-bench-counter)
target_link_libraries(loopx-bench PRIVATE m)
target_compile_definitions(loopx-bench PRIVATE
  _GNU_SOURCE
  BENCH_FOLDER="${PROJECT_SOURCE_DIR}/bench"
  LLVM_FOLDER="${LLVM_TOOLS_BINARY_DIR}"
  PLUGIN_PATH="$<TARGET_FILE:loopx>"
  COUNTER_PATH="$<TARGET_FILE:loopx-bench-counter>")
