if(LOOPX_SANITIZE)
  set(sanitized True)
else()
  set(sanitized False)
endif()
configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)

# Only the programs that load the plugin get the sanitizers' library, which must come first.
if(LOOPX_SANITIZE)
  execute_process(COMMAND ${CMAKE_C_COMPILER} -print-file-name=libasan.so
                  OUTPUT_VARIABLE libasan OUTPUT_STRIP_TRAILING_WHITESPACE)
  foreach(host opt clang clang++ flang ld.lld opt-${LLVM_VERSION_MAJOR} clang-${LLVM_VERSION_MAJOR})
    string(REGEX REPLACE "-[0-9]+$" "" program ${host})
    configure_file(Inputs/sanitized-host.in sanitized/${host} @ONLY)
  endforeach()
endif()

find_program(lit NAMES lit lit.py NAMES_PER_DIR NO_CACHE
             HINTS ${LLVM_TOOLS_BINARY_DIR} ${LLVM_INSTALL_PREFIX}/build/utils/lit)
if(NOT lit)
  message(WARNING "The tests need lit and FileCheck. Install llvm-${LLVM_VERSION_MAJOR}-tools.")
endif()

# CTest sees each folder of lit tests as one test.
file(GLOB folders CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}
     */*.ll */*.c */*.cpp */*.f90 */*.test)
list(TRANSFORM folders REPLACE "/.*" "")
list(REMOVE_DUPLICATES folders)
list(REMOVE_ITEM folders Inputs probe)
foreach(folder IN LISTS folders)
  add_test(NAME ${folder} COMMAND ${lit} -v --skip-test-time-recording ${folder})
endforeach()
