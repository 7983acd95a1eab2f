add_executable(loopx-report main.c merge.c print.c records.c sources.c
               ${PROJECT_SOURCE_DIR}/lib/support/arena.c)
target_include_directories(loopx-report PRIVATE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/lib)
target_compile_definitions(loopx-report PRIVATE _GNU_SOURCE)
# libstdc++ has the demangler.
target_link_libraries(loopx-report PRIVATE loopx-llvm-headers LLVM stdc++)
set_target_properties(loopx-report PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
